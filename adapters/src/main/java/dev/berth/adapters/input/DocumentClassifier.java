package dev.berth.adapters.input;

import dev.berth.adapters.input.document.Document;
import dev.berth.adapters.input.document.Limits;
import dev.berth.adapters.input.document.UnreadableException;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides what each document is: an object to keep, a node or pod to count, or a mistake. */
final class DocumentClassifier {
  private static final Pattern RULE_TEST_OR_DATA =
      Pattern.compile("(?s).*[.](test|data)[.](ya?ml|json)");

  private static final List<String> REWRITING_FIELDS =
      List.of(
          "patches",
          "patchesStrategicMerge",
          "patchesJson6902",
          "replicas",
          "replacements",
          "transformers",
          "components",
          "helmCharts",
          "generators",
          "namespace",
          "namePrefix",
          "nameSuffix",
          "labels",
          "commonLabels",
          "commonAnnotations");

  private final List<KubeObject> objects = new ArrayList<>();
  private final Map<ResourceType, ResourceType> types = new HashMap<>();
  private final Map<ResourceType, Optional<ResourceType>> meant = new HashMap<>();
  private final Findings findings;
  private final MemberNodes nodes;
  private int documents;

  DocumentClassifier(Findings findings, MemberNodes nodes) {
    this.findings = findings;
    this.nodes = nodes;
  }

  /** How many documents it has been given. */
  int documents() {
    return documents;
  }

  /** In a folder, files that are plainly something else, such as Helm values, are passed over. */
  void accept(String file, Document document, boolean inFolder) {
    documents++;
    Field root = Trees.ignoringFaults(document.tree());
    String apiVersion = root.key("apiVersion").text();
    String kind = root.key("kind").text();
    if (apiVersion.startsWith("kustomize.config.k8s.io/")
        || (kind.isEmpty() && file.matches("(?is).*kustomization\\.ya?ml"))) {
      passOverKustomization(file, root);
      return;
    }
    boolean looksLikeObject =
        root.key("metadata").present()
            || (!kind.isEmpty() && !apiVersion.isEmpty())
            || root.key("spec").present();
    if (inFolder && !looksLikeObject) {
      if (!RULE_TEST_OR_DATA.matcher(file).matches()) {
        findings.warn("file", file, "skipped what is not a Kubernetes object");
      }
      return;
    }
    KubeObject object = identify(file, document, root);
    if (object == null) {
      return;
    }
    if (object.type().equals(Kinds.NODE)) {
      nodes.addNode(object);
    } else if (!object.type().equals(Kinds.POD) || !nodes.claimPod(object)) {
      objects.add(object);
    }
    if (objects.size() > Limits.OBJECTS) {
      String limit = UnreadableException.tooManyObjects().getMessage();
      findings.reject(new Problem(file, "", "", "with this file, the input " + limit));
      findings.throwIfRejected();
    }
  }

  /** One that rewrites its manifests is refused, since a plan of them as written would be wrong. */
  private void passOverKustomization(String file, Field root) {
    String advice =
        "is not applied; to plan what it builds, run `kustomize build DIR | berth plan -f -`";
    REWRITING_FIELDS.stream()
        .filter(key -> root.key(key).present())
        .findFirst()
        .ifPresentOrElse(
            key -> findings.reject(new Problem(file, "Kustomization", key, advice)),
            () -> findings.warn("file", file, advice));
  }

  /** Everything but Nodes and their Pods, each in its namespace and each only once. */
  Inventory finish() {
    objects.removeIf(object -> object.type().equals(Kinds.POD) && nodes.claimBoundPod(object));
    MemberQuotas.fold(objects, findings);
    Scopes scopes = new Scopes(objects);
    Inventory inventory = new Inventory();
    // The control plane's come last, and so give way to a file's version of the same object.
    objects.sort(Comparator.comparing(DocumentClassifier::isLive));
    List<KubeObject> unnamed = new ArrayList<>();
    ObjectNames.Checker names = new ObjectNames.Checker();
    for (KubeObject written : objects) {
      KubeObject object = scopes.settle(written);
      if (object.unnamed()) {
        unnamed.add(object);
        continue;
      }
      for (Problem each : isLive(object) ? List.<Problem>of() : names.problems(object)) {
        findings.warn(object, each.field() + " " + each.message() + ", or Kubernetes refuses it");
      }
      KubeObject first = inventory.add(object);
      if (first != null && !isLive(object) && !harmlessCopy(first, object)) {
        findings.reject(
            object,
            "metadata.name",
            "is a duplicate object: it is in " + place(first) + ", and again in " + place(object));
      }
    }
    addNumbered(unnamed, inventory);
    return inventory;
  }

  /** Each object with only a {@code generateName} is a new one: train, train-2 and so on. */
  private static void addNumbered(List<KubeObject> unnamed, Inventory inventory) {
    Map<ObjectKey, Integer> counts = new HashMap<>();
    for (KubeObject object : unnamed) {
      KubeObject numbered;
      do {
        int number = counts.merge(object.key(), 1, Integer::sum);
        numbered =
            number == 1 ? object : object.as(object.namespace(), object.name() + "-" + number);
      } while (inventory.add(numbered) != null);
    }
  }

  private static String place(KubeObject object) {
    return object.line() > 0 ? object.file() + " at line " + object.line() : object.file();
  }

  private static boolean isLive(KubeObject object) {
    return object.file().equals(Source.CONTROL_PLANE);
  }

  /** Charts that are rendered side by side often bring the same namespace or definition. */
  private static boolean harmlessCopy(KubeObject first, KubeObject second) {
    return first.type().equals(Kinds.NAMESPACE)
        || (first.type().equals(Kinds.DEFINITION) && first.tree().equals(second.tree()));
  }

  @SuppressWarnings("unchecked")
  private @Nullable KubeObject identify(String file, Document document, Field root) {
    String kind = root.key("kind").text();
    Field metadata = root.key("metadata");
    String prefix = metadata.key("generateName").text();
    String name = metadata.key("name").text(prefix.isEmpty() ? "" : prefix.replaceAll("-$", ""));
    ResourceType type = types.computeIfAbsent(Kinds.of(root), first -> first);
    List<Fault> faults = new ArrayList<>(document.faults());
    if (!(document.tree() instanceof Map)) {
      String advice =
          "is not a Kubernetes object, which is a map with apiVersion, kind and metadata";
      faults.add(new Fault("", advice, true));
    } else {
      Object tree = kind.equalsIgnoreCase("Secret") ? Secrets.withoutData(root) : document.tree();
      ObjectKey key = ObjectKey.of(type, metadata.key("namespace").text(), name);
      KubeObject object = new KubeObject(file, document.line(), type, key, (Map<String, ?>) tree);
      if (!kind.endsWith("List") || faults.isEmpty()) {
        check(object, Field.root(tree, faults::add));
      }
      if (!name.isEmpty() && !kind.isEmpty()) {
        faults.forEach(findings.against(object));
        return type.apiVersion().isEmpty() || misspelt(type).isPresent() ? null : object;
      }
    }
    String what = kind.isEmpty() ? "the document" : kind;
    String where =
        what
            + (name.isEmpty() ? "" : " " + name)
            + (document.line() > 0 ? " at line " + document.line() : "");
    faults.forEach(
        fault -> findings.reject(new Problem(file, where, fault.field(), fault.message())));
    return null;
  }

  private void check(KubeObject object, Field root) {
    Field metadata = root.key("metadata");
    root.key("apiVersion").required().text();
    root.key("kind").required().text();
    if (object.name().isEmpty()) {
      metadata.key("name").required().text();
    }
    metadata.key("namespace").text();
    Shapes.OBJECT.spellCheck(root);
    Shapes.METADATA.spellCheck(metadata);
    ResourceType right = misspelt(object.type()).orElse(null);
    if (right != null) {
      root.key(right.kind().equals(object.kind()) ? "apiVersion" : "kind")
          .reject(object.type() + " is not a type that Berth reads; did you mean " + right + "?");
    }
  }

  private Optional<ResourceType> misspelt(ResourceType type) {
    return meant.computeIfAbsent(type, Kinds::meant);
  }
}
