package dev.berth.api.service;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.berth.adapters.loop.Change;
import dev.berth.adapters.loop.Observer;
import dev.berth.adapters.report.Json;
import dev.berth.engine.model.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes other namespaces out of an answer: each part whose {@code namespace} is another, and their
 * names in any text. It works on the JSON, so that it also covers fields and rules yet to come.
 */
public final class Redaction implements Observer {
  private static final Pattern WORKLOAD =
      Pattern.compile(
          "(?<![\\w./-])(?!(?:apps|batch|policy|autoscaling)/v\\d(?:beta\\d)?(?![\\w-]))([\\w-]++)/[\\w.:-]*\\w");
  private static final Pattern OWNER =
      Pattern.compile("\\b(?:[Tt]he )?([Tt]eam|[Nn]amespace) \"?([\\w.-]*\\w)\"?");

  /** Of namespaces and teams, gone or not, since old decisions may name them. */
  private final Set<String> names = ConcurrentHashMap.newKeySet();

  Redaction() {}

  @Override
  public void changed(Change change) {
    if (change instanceof Change.BindingSet set) {
      Workload workload = set.binding().workload();
      know(workload.namespace());
      know(workload.team());
    } else if (change instanceof Change.QuotaSet set) {
      know(set.quota().namespace());
    }
  }

  void know(String name) {
    if (!names.contains(name)) {
      names.add(name);
    }
  }

  public String text(Caller caller, String text) {
    if (caller.operator()) {
      return text;
    }
    String unnamed =
        WORKLOAD
            .matcher(text)
            .replaceAll(
                found ->
                    names.contains(found.group(1)) && !caller.sees(found.group(1))
                        ? "a workload of another namespace"
                        : unchanged(found));
    return OWNER
        .matcher(unnamed)
        .replaceAll(
            found ->
                names.contains(found.group(2)) && !caller.inTeam(found.group(2))
                    ? "another " + found.group(1).toLowerCase(Locale.ROOT)
                    : unchanged(found));
  }

  private static String unchanged(MatchResult found) {
    return Matcher.quoteReplacement(found.group());
  }

  public byte[] json(Caller caller, byte[] json) {
    if (caller.operator()) {
      return json;
    }
    try {
      JsonNode tree =
          Json.MAPPER
              .reader()
              .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
              .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
              .readTree(json);
      return Json.bytes(tree(caller, tree));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /** It changes arrays and objects in place. */
  public JsonNode tree(Caller caller, JsonNode node) {
    if (caller.operator()) {
      return node;
    }
    if (isForeign(caller, node)) {
      throw new ForbiddenException("the answer is about another namespace");
    }
    if (node instanceof ArrayNode array) {
      List<JsonNode> kept =
          array
              .valueStream()
              .filter(each -> !isForeign(caller, each))
              .map(each -> tree(caller, each))
              .toList();
      array.removeAll().addAll(kept);
    } else if (node.has("apiVersion") && node.path("metadata").has("name")) {
      manifest(caller, node);
    } else if (node instanceof ObjectNode object) {
      object.removeIf(each -> isForeign(caller, each));
      fields(caller, object, key -> !key.equals("labels"));
    }
    return node.isTextual() ? TextNode.valueOf(text(caller, node.asText())) : node;
  }

  /** An object stays as its owner sent it, but for what Berth writes on a binding. */
  private void manifest(Caller caller, JsonNode object) {
    if (object.path("kind").asText().equals("ResourceBinding")) {
      fields(caller, object.path("status"), "conditions"::equals);
      fields(caller, object.path("spec"), "gracefulEvictionTasks"::equals);
      fields(
          caller,
          object.at("/metadata/annotations"),
          key -> key.startsWith("berth.dev/") && !key.startsWith("berth.dev/template-"));
    }
  }

  private void fields(Caller caller, JsonNode object, Predicate<String> chosen) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (chosen.test(field.getKey())) {
        field.setValue(tree(caller, field.getValue()));
      }
    }
  }

  private static boolean isForeign(Caller caller, JsonNode node) {
    String namespace =
        (node.has("metadata") ? node.get("metadata") : node).path("namespace").asText();
    return !namespace.isEmpty() && !caller.sees(namespace);
  }
}
