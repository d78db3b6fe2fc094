package dev.berth.api.http;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.input.document.Document;
import dev.berth.adapters.input.document.DocumentReader;
import dev.berth.api.app.DrillRequest;
import dev.berth.api.app.RebalanceRequest;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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

  static RebalanceRequest rebalance(byte[] body) {
    JobOrder order = new JobOrder(body);
    return order.checked(
        new RebalanceRequest(
            order.field("goals").texts(),
            order.count("maxMoves"),
            order.count("maxReplicasPerWorkload"),
            order.count("maxMovesPerCluster"),
            order.field("minGainPercent").number(0),
            order.field("noDowntime").flag(),
            order.count("cooldownSeconds")));
  }

  static DrillRequest drill(byte[] body) {
    JobOrder order = new JobOrder(body);
    List<String> lose = order.field("lose").texts();
    Field quotas = order.field("quotas");
    return order.checked(new DrillRequest(lose, !quotas.present() || quotas.flag()));
  }

  private @Nullable Integer count(String name) {
    Field field = field(name);
    return field.present() ? field.count(0) : null;
  }

  private Field field(String name) {
    known.add(name);
    return root.key(name);
  }

  private <T> T checked(T request) {
    root.entries().stream()
        .filter(each -> !known.contains(each.name()))
        .forEach(each -> each.reject("is unknown; there are " + String.join(", ", known)));
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
    return request;
  }
}
