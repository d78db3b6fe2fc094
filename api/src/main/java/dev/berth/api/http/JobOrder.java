package dev.berth.api.http;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.input.document.Document;
import dev.berth.adapters.input.document.DocumentReader;
import dev.berth.api.service.Job;
import dev.berth.api.service.Operations;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Cooldown;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.RebalanceOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The body of a request for a job. Every fault in it is reported, unknown fields among them. */
final class JobOrder {
  private final List<Problem> problems = new ArrayList<>();
  private final Set<String> known = new LinkedHashSet<>();
  private final Field root;

  private JobOrder(byte[] body) {
    List<Document> documents = new ArrayList<>();
    try {
      new DocumentReader().read(Requests.BODY, new ByteArrayInputStream(body), documents::add);
    } catch (IOException unreadable) {
      throw Requests.bad(String.valueOf(unreadable.getMessage()));
    }
    if (documents.size() > 1 || !documents.stream().allMatch(each -> each.tree() instanceof Map)) {
      throw Requests.bad("must be one object of options, or empty");
    }
    Consumer<Fault> faults =
        fault -> {
          if (fault.fatal()) {
            problems.add(new Problem(Requests.BODY, "", fault.field(), fault.message()));
          }
        };
    documents.forEach(each -> each.faults().forEach(faults));
    root = Field.root(documents.isEmpty() ? Map.of() : documents.get(0).tree(), faults);
  }

  static Job rebalance(byte[] body, Operations operations) {
    JobOrder order = new JobOrder(body);
    List<String> goals = order.field("goals").texts();
    Field maxMoves = order.field("maxMoves");
    Integer moves = maxMoves.present() ? maxMoves.count(0) : null;
    int replicas = order.field("maxReplicasPerWorkload").count(Budget.ANY);
    int movesPerCluster = order.field("maxMovesPerCluster").count(Budget.ANY);
    double gain = order.field("minGainPercent").number(0);
    boolean noDowntime = order.field("noDowntime").flag();
    int cooldown =
        order.field("cooldownSeconds").count((int) Cooldown.DEFAULT.length().toSeconds());
    order.check();
    return operations.rebalance(
        new RebalanceOptions(
            goals.isEmpty()
                ? List.of(new Goal(Goal.Kind.PLACE_PENDING, ""))
                : goals.stream().map(Goal::parse).toList(),
            new Budget(moves, replicas, movesPerCluster, gain, noDowntime),
            new Cooldown(Duration.ofSeconds(cooldown), null)));
  }

  static Job drill(byte[] body, Operations operations) {
    JobOrder order = new JobOrder(body);
    List<String> lose = order.field("lose").texts();
    Field quotas = order.field("quotas");
    boolean advise = !quotas.present() || quotas.flag();
    order.check();
    return operations.drill(lose, advise);
  }

  private Field field(String name) {
    known.add(name);
    return root.key(name);
  }

  private void check() {
    root.entries().stream()
        .filter(each -> !known.contains(each.name()))
        .forEach(each -> each.reject("is unknown; there are " + String.join(", ", known)));
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
  }
}
