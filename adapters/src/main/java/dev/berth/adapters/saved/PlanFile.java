package dev.berth.adapters.saved;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.input.Trees;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.Syntax;
import dev.berth.adapters.report.WaveDocument;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The saved plan's format. It has no apiVersion, so one that lies among manifests is skipped. */
final class PlanFile {
  private static final String FORMAT = "berth-plan";

  /** Raised only when a field goes or changes its meaning. */
  private static final int VERSION = 1;

  private static final int LARGEST = 256 << 20;
  private static final int MOST_PROBLEMS = 100;

  private static final List<String> KINDS =
      List.of(
          Preconditions.CLUSTER, Preconditions.QUOTA, "ResourceBinding", "ClusterResourceBinding");

  private PlanFile() {}

  private record PlanFields(
      String format,
      int version,
      String command,
      String rules,
      String solver,
      long seed,
      List<ObjectVersion> objects,
      List<WaveDocument> waves,
      List<BindingEntry> bindings,
      List<String> policies) {}

  private record BindingEntry(
      String namespace, String name, @JsonUnwrapped BindingDetails details) {}

  static void write(SavedPlan plan, OutputStream out) throws IOException {
    List<BindingEntry> bindings =
        mapped(
            List.copyOf(plan.details().keySet()),
            id -> new BindingEntry(id.namespace(), id.name(), plan.details(id)));
    Syntax.JSON.write(
        new PlanFields(
            FORMAT,
            VERSION,
            plan.command(),
            plan.rules(),
            plan.solver(),
            plan.seed(),
            plan.objects(),
            WaveDocument.of(plan.waves()),
            bindings,
            plan.policies()),
        out);
  }

  static SavedPlan read(String name, InputStream in) {
    List<Problem> problems = new ArrayList<>();
    Object tree = parse(name, in);
    if (!(tree instanceof Map<?, ?> fields) || !FORMAT.equals(fields.get("format"))) {
      throw refused(name, "is not a saved plan; make one with --out");
    }
    if (!(fields.get("version") instanceof Integer version)) {
      throw refused(name, "needs a version that is a whole number, with no quotes and no point");
    }
    if (version != VERSION) {
      throw refused(
          name,
          "is a saved plan of version " + version + ", and this Berth reads version " + VERSION);
    }
    Field root =
        Field.root(
            tree,
            fault -> {
              if (fault.fatal() && problems.size() < MOST_PROBLEMS) {
                problems.add(new Problem(name, "", fault.field(), fault.message()));
              }
            });
    SavedPlan plan =
        new SavedPlan(
            root.key("command").required().text(),
            root.key("rules").required().text(),
            root.key("solver").required().text(),
            root.key("seed").required().whole(Long.MIN_VALUE, Long.MAX_VALUE, 0),
            list(root.key("objects"), PlanFile::object),
            list(root.key("waves"), wave -> new Wave(list(wave.key("moves"), PlanFile::move))),
            list(root.key("bindings"), each -> each).stream()
                .collect(Collectors.toMap(PlanFile::id, PlanFile::details, (one, other) -> one)),
            list(root.key("policies"), Field::text));
    if (problems.isEmpty()) {
      checkMoves(plan, root.key("waves").items());
    }
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
    return plan;
  }

  /** Rejects what no command writes, and what an edit could have left behind. */
  private static void checkMoves(SavedPlan plan, List<Field> waves) {
    Set<ObjectKey> recorded =
        plan.objects().stream().map(ObjectVersion::object).collect(Collectors.toSet());
    Map<WorkloadId, Set<Share>> reached = new HashMap<>();
    for (Field wave : waves) {
      Set<WorkloadId> seen = new HashSet<>();
      for (Field field : wave.key("moves").items()) {
        Move move = move(field);
        Set<Share> earlier = reached.put(move.workload(), Set.copyOf(move.to()));
        if (!seen.add(move.workload())) {
          field.reject("moves " + move.workload() + " a second time in one wave");
        } else if (!recorded.contains(ObjectKey.of(move.workload()))) {
          field.reject("moves " + move.workload() + ", which is not among the plan's objects");
        } else if (earlier != null && !earlier.equals(Set.copyOf(move.from()))) {
          field.key("from").reject("is not where an earlier wave leaves " + move.workload());
        }
        checkClusters(field.key("from"), name -> true);
        checkClusters(
            field.key("to"),
            name ->
                recorded.contains(ObjectKey.ofCluster(name))
                    || move.from().stream().anyMatch(share -> share.cluster().equals(name)));
      }
    }
  }

  private static void checkClusters(Field shares, Predicate<String> known) {
    Set<String> seen = new HashSet<>();
    for (Field share : shares.items()) {
      String name = share.key("name").text();
      if (!seen.add(name)) {
        share.reject("names " + name + " a second time");
      } else if (!known.test(name)) {
        share.reject("names " + name + ", which is not among the plan's objects");
      }
    }
  }

  private static @Nullable Object parse(String name, InputStream in) {
    try (in) {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw refused(name, "is larger than the limit of " + (LARGEST >> 20) + " MiB");
      }
      return Json.MAPPER
          .readerFor(Object.class)
          .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readValue(bytes);
    } catch (JsonProcessingException malformed) {
      String where =
          malformed.getLocation() == null
              ? ""
              : " (line " + malformed.getLocation().getLineNr() + ")";
      throw refused(
          name, "is not a saved plan: it is empty, cut short or not JSON in UTF-8" + where);
    } catch (IOException unreadable) {
      throw refused(name, "cannot be read: " + unreadable.getMessage());
    }
  }

  private static BadInputException refused(String name, String why) {
    return new BadInputException(new Problem(name, "", "", why));
  }

  /**
   * A list that is missing must not pass for an empty one: that would remove a binding's clusters.
   */
  private static <T> List<T> list(Field field, Function<Field, T> reader) {
    if (!field.present()) {
      field.reject("is required");
    }
    return field.items(reader);
  }

  private static WorkloadId id(Field field) {
    return new WorkloadId(field.key("namespace").text(), field.key("name").required().text());
  }

  private static BindingDetails details(Field field) {
    return new BindingDetails(
        field.key("fromTerm").text(),
        field.key("toTerm").text(),
        list(field.key("evictions"), PlanFile::task));
  }

  private static Map<String, Object> task(Field field) {
    field.key("fromCluster").required().text();
    return Trees.copy(field.value());
  }

  private static ObjectVersion object(Field field) {
    String kind = field.key("kind").text();
    if (!kind.isEmpty() && !KINDS.contains(kind)) {
      field.key("kind").reject("must be one of " + String.join(", ", KINDS));
    }
    return new ObjectVersion(
        field.key("kind").required().text(),
        field.key("namespace").text(),
        field.key("name").required().text(),
        field.key("resourceVersion").text(),
        field.key("digest").required().text());
  }

  private static Move move(Field field) {
    return new Move(
        id(field),
        shares(field.key("from")),
        shares(field.key("to")),
        field.key("dip").flag(),
        field.key("reason").text(),
        field.key("restarts").flag(),
        field.key("state").textMap());
  }

  private static List<Share> shares(Field field) {
    return list(
        field,
        each -> new Share(each.key("name").required().text(), each.key("replicas").count(0)));
  }
}
