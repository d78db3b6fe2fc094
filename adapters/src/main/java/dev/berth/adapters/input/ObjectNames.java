package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The names that an API server takes, which differ by kind. */
public final class ObjectNames {
  private static final String LABEL = "[a-z0-9][-a-z0-9]*+(?<!-)";
  private static final String SUBDOMAIN = LABEL + "(?:\\." + LABEL + ")*+";

  private record Form(int longest, Pattern pattern, String advice) {
    static Form label(int longest) {
      return of(longest, LABEL, "lower-case letters, digits and '-'");
    }

    static Form subdomain(int longest) {
      return of(longest, SUBDOMAIN, "lower-case letters, digits, '-' and '.'");
    }

    static Form of(int longest, String pattern, String characters) {
      return new Form(
          longest,
          Pattern.compile(pattern),
          "must be at most %s %s, with a letter or digit at each end"
              .formatted(longest, characters));
    }

    boolean takes(String name) {
      return name.length() <= longest && pattern.matcher(name).matches();
    }
  }

  private static final Form DNS_LABEL = Form.label(63);
  private static final Form DNS_SUBDOMAIN = Form.subdomain(253);
  private static final Form KIND = Form.of(63, "(?i)(?=[a-z])" + LABEL, "letters, digits and '-'");
  private static final Form PATH_SEGMENT =
      new Form(
          Integer.MAX_VALUE,
          Pattern.compile("(?!\\.\\.?\\z)[^/%]+"),
          "must not be '.' or '..', nor hold '/' or '%'");

  /** By group and kind. Every other kind, and so every custom one, takes a DNS subdomain. */
  private static final Map<String, Form> FORMS =
      Map.ofEntries(
          Map.entry("/Event", PATH_SEGMENT),
          Map.entry("/Namespace", DNS_LABEL),
          Map.entry("/Service", DNS_LABEL),
          Map.entry("apiregistration.k8s.io/APIService", PATH_SEGMENT),
          Map.entry("apps/StatefulSet", DNS_LABEL),
          Map.entry("batch/CronJob", Form.subdomain(52)),
          Map.entry("certificates.k8s.io/CertificateSigningRequest", PATH_SEGMENT),
          Map.entry("certificates.k8s.io/ClusterTrustBundle", PATH_SEGMENT),
          Map.entry("cluster.karmada.io/Cluster", Form.label(48)),
          Map.entry("coordination.k8s.io/LeaseCandidate", PATH_SEGMENT),
          Map.entry("networking.k8s.io/IPAddress", PATH_SEGMENT),
          Map.entry("policy/PodDisruptionBudget", PATH_SEGMENT),
          Map.entry("rbac.authorization.k8s.io/ClusterRole", PATH_SEGMENT),
          Map.entry("rbac.authorization.k8s.io/ClusterRoleBinding", PATH_SEGMENT),
          Map.entry("rbac.authorization.k8s.io/Role", PATH_SEGMENT),
          Map.entry("rbac.authorization.k8s.io/RoleBinding", PATH_SEGMENT));

  /** A Job's name becomes a label's value, unless it brings its own selector. */
  private static final Form JOB = Form.subdomain(63);

  private ObjectNames() {}

  /**
   * Refuses objects whose name, namespace, kind or group Kubernetes would.
   *
   * @throws BadInputException with every such field
   */
  public static void requireValid(List<KubeObject> objects) {
    Findings findings = new Findings();
    Checker checker = new Checker();
    objects.forEach(each -> checker.problems(each).forEach(findings::reject));
    findings.throwIfRejected();
  }

  /** Checks many objects, which share a few types and namespaces. */
  static final class Checker {
    private final Set<ResourceType> soundTypes = new HashSet<>();
    private final Set<String> soundNamespaces = new HashSet<>();

    List<Problem> problems(KubeObject object) {
      List<Problem> problems = new ArrayList<>(0);
      check(object, "metadata.name", object.name(), formOf(object), problems);
      if (!soundNamespaces.contains(object.namespace()) || !soundTypes.contains(object.type())) {
        check(object, "metadata.namespace", object.namespace(), DNS_LABEL, problems);
        check(object, "kind", object.kind(), KIND, problems);
        check(object, "apiVersion's group", object.key().group(), DNS_SUBDOMAIN, problems);
        if (problems.isEmpty()) {
          soundNamespaces.add(object.namespace());
          soundTypes.add(object.type());
        }
      }
      return problems;
    }
  }

  private static Form formOf(KubeObject object) {
    String kind = object.key().groupKind();
    return kind.equals("batch/Job") && !object.at("spec.manualSelector").flag()
        ? JOB
        : FORMS.getOrDefault(kind, DNS_SUBDOMAIN);
  }

  private static void check(
      KubeObject object, String field, String value, Form form, List<Problem> problems) {
    if (!value.isEmpty() && !form.takes(value)) {
      problems.add(new Problem(object.file(), object.toString(), field, form.advice()));
    }
  }
}
