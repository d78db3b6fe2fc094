package dev.berth.adapters.store;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.engine.model.Cluster;
import java.sql.SQLException;

/** The names of cordoned clusters. A cordon outlives its Cluster being sent again or deleted. */
record Cordons(Database database) {
  static KubeObject marked(KubeObject cluster, boolean cordoned) {
    return cluster.withAnnotation(Cluster.CORDONED, cordoned ? "true" : "");
  }

  /** An object that was sent, as it is to be stored. */
  KubeObject keptOn(KubeObject sent) {
    return sent.key().role() == ObjectKey.Role.CLUSTER && has(sent.key().name())
        ? marked(sent, true)
        : sent;
  }

  boolean has(String cluster) {
    return !database
        .query(row -> true, "SELECT 1 FROM cordons WHERE cluster = ?", cluster)
        .isEmpty();
  }

  /** Only within a transaction. */
  void set(String cluster, boolean cordoned) throws SQLException {
    database.update(
        cordoned
            ? "INSERT OR IGNORE INTO cordons VALUES (?)"
            : "DELETE FROM cordons WHERE cluster = ?",
        cluster);
  }
}
