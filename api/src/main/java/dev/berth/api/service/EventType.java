package dev.berth.api.service;

import dev.berth.adapters.report.KebabCased;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.adapters.store.EndedJob;

/** The kinds of server-sent event, each with the document that it carries. */
public enum EventType implements KebabCased {
  RESET(Object.class),
  DECISION(PlacementDocument.class),
  ENDED(EndedJob.class),
  REMOVED(ObjectName.class),
  CLUSTER(ObjectName.class),
  QUOTA(ObjectName.class),
  RULES(RuleWatch.RulesInForce.class),
  JOB(JobDocument.class),
  ROLLOUT(RolloutDocument.class),
  /** Sent only to those who ask for it by name. */
  CHANGED(Object.class),
  HEARTBEAT(Object.class);

  record ObjectName(String namespace, String name) {}

  public final Class<?> document;

  EventType(Class<?> document) {
    this.document = document;
  }
}
