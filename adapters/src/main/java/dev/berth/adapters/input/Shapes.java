package dev.berth.adapters.input;

import static dev.berth.adapters.input.Shape.ANY;
import static dev.berth.adapters.input.Shape.COUNT;
import static dev.berth.adapters.input.Shape.FLAG;
import static dev.berth.adapters.input.Shape.INTEGER;
import static dev.berth.adapters.input.Shape.TEXT;
import static dev.berth.adapters.input.Shape.TEXTS;
import static dev.berth.adapters.input.Shape.TEXT_MAP;
import static dev.berth.adapters.input.Shape.listOf;
import static dev.berth.adapters.input.Shape.oneOf;
import static dev.berth.adapters.input.Shape.struct;

import dev.berth.adapters.input.Shape.Struct;

/** The fields of Karmada's kinds. */
final class Shapes {
  static final Struct OBJECT =
      struct().unchecked("apiVersion", "kind", "metadata", "spec", "status");
  static final Struct METADATA =
      struct()
          .unchecked(
              "name",
              "namespace",
              "labels",
              "annotations",
              "creationTimestamp",
              "deletionTimestamp");

  private static final Shape EXPRESSIONS =
      listOf(struct().required("key", TEXT).required("operator", TEXT).field("values", TEXTS));
  private static final Struct LABEL_SELECTOR =
      struct().field("matchLabels", TEXT_MAP).field("matchExpressions", EXPRESSIONS);
  private static final Struct AFFINITY =
      struct()
          .field("clusterNames", TEXTS)
          .field("exclude", TEXTS)
          .field("labelSelector", LABEL_SELECTOR)
          .field("fieldSelector", struct().field("matchExpressions", EXPRESSIONS));
  private static final Struct NAMED_AFFINITY = AFFINITY.required("affinityName", TEXT);
  private static final Shape TOLERATIONS =
      listOf(
          struct()
              .field("key", TEXT)
              .field("operator", TEXT)
              .field("value", TEXT)
              .field("effect", TEXT)
              .nullable("tolerationSeconds", Shape.whole(Long.MIN_VALUE, Long.MAX_VALUE)));
  private static final Struct SPREAD =
      struct()
          .field("spreadByField", oneOf("cluster", "region", "zone", "provider"))
          .field("spreadByLabel", TEXT)
          .field("minGroups", INTEGER)
          .field("maxGroups", INTEGER);
  private static final Struct WEIGHTS =
      struct()
          .field(
              "staticWeightList",
              listOf(
                  struct()
                      .required("targetCluster", AFFINITY)
                      .required("weight", Shape.whole(1, Long.MAX_VALUE))))
          .field("dynamicWeight", oneOf("AvailableReplicas"));
  private static final Struct GROUP = struct().required("groupByLabelKey", TEXT);

  static final Struct PLACEMENT =
      struct()
          .field("clusterAffinity", AFFINITY)
          .field(
              "clusterAffinities",
              listOf(NAMED_AFFINITY.field("overflowAffinities", listOf(NAMED_AFFINITY))))
          .field("clusterTolerations", TOLERATIONS)
          .field("spreadConstraints", listOf(SPREAD))
          .field(
              "replicaScheduling",
              struct()
                  .defaulted("replicaSchedulingType", oneOf("Duplicated", "Divided"), "Divided")
                  .field("replicaDivisionPreference", oneOf("Weighted", "Aggregated"))
                  .field("weightPreference", WEIGHTS))
          .field(
              "workloadAffinity", struct().field("affinity", GROUP).field("antiAffinity", GROUP));

  private static final Struct STATE =
      struct()
          .required(
              "rules",
              listOf(struct().required("aliasLabelName", TEXT).required("jsonPath", TEXT)));
  private static final Struct FAILOVER =
      struct()
          .field(
              "application",
              struct()
                  .required(
                      "decisionConditions", struct().defaulted("tolerationSeconds", COUNT, 300L))
                  .defaulted(
                      "purgeMode",
                      oneOf("Directly", "Gracefully", "Never", "Immediately", "Graciously"),
                      "Gracefully")
                  .nullable("gracePeriodSeconds", Shape.whole(1, Integer.MAX_VALUE))
                  .field("statePreservation", STATE))
          .field(
              "cluster",
              struct()
                  .defaulted("purgeMode", oneOf("Directly", "Gracefully"), "Gracefully")
                  .field("statePreservation", STATE));
  private static final Struct DISPATCH =
      struct()
          .field("dispatching", FLAG)
          .field("dispatchingOnClusters", struct().field("clusterNames", TEXTS));

  static final Struct POLICY_SPEC =
      struct()
          .required(
              "resourceSelectors",
              listOf(
                  struct()
                      .required("apiVersion", TEXT)
                      .required("kind", TEXT)
                      .field("namespace", TEXT)
                      .field("name", TEXT)
                      .field("labelSelector", LABEL_SELECTOR)))
          .field("placement", Shape.readElsewhere(PLACEMENT))
          .field("priority", INTEGER)
          .field("preemption", oneOf("Always", "Never"))
          .field("propagateDeps", FLAG)
          .field("association", FLAG)
          .field("dependentOverrides", TEXTS)
          .defaulted("schedulerName", TEXT, "default-scheduler")
          .field(
              "schedulePriority",
              struct()
                  .required("priorityClassSource", oneOf("KubePriorityClass"))
                  .required("priorityClassName", TEXT))
          .field("failover", FAILOVER)
          .defaulted("conflictResolution", oneOf("Abort", "Overwrite"), "Abort")
          .field("activationPreference", oneOf("Lazy"))
          .field("suspension", DISPATCH)
          .nullable("preserveResourcesOnDeletion", FLAG);

  static final Struct POLICY = OBJECT.field("spec", Shape.readElsewhere(POLICY_SPEC));

  private static final Struct NODE_CLAIM =
      struct()
          .field("nodeSelector", TEXT_MAP)
          .field("tolerations", TOLERATIONS)
          .field(
              "hardNodeAffinity",
              struct()
                  .required(
                      "nodeSelectorTerms",
                      listOf(
                          struct()
                              .field("matchExpressions", EXPRESSIONS)
                              .field("matchFields", EXPRESSIONS))));

  static final Struct REQUIREMENTS =
      struct()
          .field("resourceRequest", ANY)
          .field("nodeClaim", NODE_CLAIM)
          .field("namespace", TEXT)
          .field("priorityClassName", TEXT);
  static final Struct COMPONENT =
      struct().required("name", TEXT).required("replicas", COUNT).field("replicaRequirements", ANY);

  private static final Shape TARGETS =
      listOf(struct().required("name", TEXT).field("replicas", COUNT).unchecked("components"));

  static final Struct BINDING_SPEC =
      struct()
          .required(
              "resource",
              struct()
                  .required("apiVersion", TEXT)
                  .required("kind", TEXT)
                  .required("name", TEXT)
                  .field("namespace", TEXT)
                  .field("uid", TEXT)
                  .unchecked("resourceVersion"))
          .field("replicas", COUNT)
          .field("clusters", TARGETS)
          .field("placement", Shape.readElsewhere(PLACEMENT))
          .field("replicaRequirements", Shape.readElsewhere(REQUIREMENTS))
          .field("schedulePriority", struct().field("priority", INTEGER))
          .field("suspension", DISPATCH.field("scheduling", FLAG))
          .field(
              "workloadAffinityGroups",
              struct().field("affinityGroup", TEXT).field("antiAffinityGroup", TEXT))
          .field(
              "requiredBy",
              listOf(
                  struct().required("name", TEXT).field("namespace", TEXT).unchecked("clusters")))
          .unchecked(
              "components",
              "gracefulEvictionTasks",
              "rescheduleTriggeredAt",
              "schedulerName",
              "failover",
              "propagateDeps",
              "conflictResolution",
              "preserveResourcesOnDeletion");
  static final Struct BINDING_STATUS =
      struct().unchecked("lastScheduledTime", "schedulerObservingAffinityName");

  static final Struct CLUSTER_SPEC =
      struct()
          .field("provider", TEXT)
          .field("region", TEXT)
          .field("zone", TEXT)
          .field("zones", TEXTS)
          .field(
              "taints",
              listOf(
                  struct()
                      .required("key", TEXT)
                      .field("value", TEXT)
                      .required("effect", oneOf("NoSchedule", "NoExecute", "PreferNoSchedule"))
                      .unchecked("timeAdded")))
          .field(
              "resourceModels",
              listOf(
                  struct()
                      .field("grade", COUNT)
                      .field(
                          "ranges",
                          listOf(struct().required("name", TEXT).unchecked("min", "max")))))
          .unchecked(
              "id",
              "syncMode",
              "apiEndpoint",
              "secretRef",
              "impersonatorSecretRef",
              "insecureSkipTLSVerification",
              "proxyURL",
              "proxyHeader");
  static final Struct CLUSTER_STATUS =
      struct()
          .field(
              "resourceSummary",
              struct()
                  .unchecked("allocatable", "allocated", "allocating")
                  .field(
                      "allocatableModelings",
                      listOf(struct().field("grade", COUNT).field("count", INTEGER))))
          .unchecked(
              "apiEnablements", "kubernetesVersion", "conditions", "nodeSummary", "remedyActions");

  static final Struct QUOTA_SPEC =
      struct()
          .required("overall", ANY)
          .field(
              "staticAssignments",
              listOf(struct().required("clusterName", TEXT).required("hard", ANY)));

  private Shapes() {}
}
