package dev.berth.adapters.kube;

import dev.berth.adapters.input.KubeObject;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One Lease, held in step with client-go's elector, so that it can be shared with
 * karmada-scheduler. Unlike fabric8's elector it compares no two machines' clocks, and a leader
 * that was frozen knows on waking that its time is up.
 */
final class Lease {
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
  private static final ApiResource LEASES =
      new ApiResource("coordination.k8s.io/v1", "Lease", "leases");
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** An unbroken time of leading, and when it ends unless it is renewed. */
  private record Tenure(long number, long until) {}

  private final ControlPlane plane;
  private final Election.Terms terms;
  private final String name;
  private volatile Tenure tenure = new Tenure(0, System.nanoTime());
  private volatile long foreignUntil = System.nanoTime();
  private @Nullable KubeObject own;
  private String seen = "";
  private long seenAt;
  private String lastWords = "";

  Lease(ControlPlane plane, Election.Terms terms, String name) {
    this.plane = plane;
    this.terms = terms;
    this.name = name;
  }

  /** 0 unless it leads. After a lapse the number is a new one, as another may have led. */
  long leaderTerm() {
    Tenure current = tenure;
    return current.until - System.nanoTime() > 0 ? current.number : 0;
  }

  /** Whether it was lately seen in the hands of a program that is not Berth. */
  boolean foreign() {
    return foreignUntil - System.nanoTime() > 0;
  }

  /** Takes or renews it if it is wanted. Otherwise it only looks, and lets it lapse. */
  void attempt(boolean wanted) {
    long start = System.nanoTime();
    KubeObject last = wanted ? own : null;
    Reply reply = last == null ? null : update(last, terms.identity());
    boolean unbroken = reply != null && reply.ok();
    if (reply == null || reply.conflict() || reply.notFound()) {
      own = null;
      reply = claim(start, wanted);
    }
    if (reply != null && reply.ok()) {
      own = reply.object();
      long number = tenure.number + (unbroken && leaderTerm() != 0 ? 0 : 1);
      tenure = new Tenure(number, start + terms.renewDeadline().toNanos());
      say("holds the Lease " + this + " as " + terms.identity());
    } else if (reply != null && !reply.conflict()) {
      say("cannot take or renew the Lease " + this + ": " + reply.message());
    }
  }

  /** Null while another holds it, or it is not wanted. */
  private @Nullable Reply claim(long now, boolean wanted) {
    Reply found = send("GET", LEASES.path(terms.namespace(), name), null);
    if (found.notFound()) {
      Map<String, Object> fresh = lease(Map.of("name", name), terms.identity(), null);
      return wanted ? send("POST", LEASES.path(terms.namespace()), fresh) : null;
    }
    if (!found.ok()) {
      return found;
    }
    String version = found.at("metadata.resourceVersion").text();
    if (!version.equals(seen)) {
      seen = version;
      seenAt = System.nanoTime();
    }
    String holder = found.at("spec.holderIdentity").text();
    long term = TimeUnit.SECONDS.toNanos(found.at("spec.leaseDurationSeconds").count(0));
    if (holder.isEmpty() || holder.equals(terms.identity()) || now - seenAt > term) {
      return wanted ? update(found.object(), terms.identity()) : null;
    }
    tenure = new Tenure(tenure.number, now);
    foreignUntil = takenByBerth(found) ? now : now + terms.renewDeadline().toNanos();
    say("waits for the Lease " + this + ", which " + holder + " holds");
    return null;
  }

  /** A holder's name does not tell, but the API server records which program wrote it. */
  private static boolean takenByBerth(Reply lease) {
    return lease.at("metadata.managedFields").items().stream()
        .filter(each -> each.key("manager").text().equals(Clients.USER_AGENT))
        .anyMatch(each -> each.at("fieldsV1.f:spec.f:holderIdentity").present());
  }

  private Reply update(KubeObject old, String holder) {
    Object metadata = Objects.requireNonNull(old.at("metadata").value());
    return send("PUT", LEASES.path(terms.namespace(), name), lease(metadata, holder, old));
  }

  private Map<String, Object> lease(Object metadata, String holder, @Nullable KubeObject old) {
    String now = MICROS.format(Instant.now());
    boolean same = old != null && old.at("spec.holderIdentity").text().equals(terms.identity());
    int transitions = old == null ? 0 : old.at("spec.leaseTransitions").count(0) + (same ? 0 : 1);
    Map<String, Object> spec =
        Map.of(
            "holderIdentity", holder,
            "leaseDurationSeconds",
                holder.isEmpty() ? 1 : (terms.duration().toMillis() + 999) / 1000,
            "acquireTime", old != null && same ? old.at("spec.acquireTime").text(now) : now,
            "renewTime", now,
            "leaseTransitions", transitions);
    return Map.of(
        "apiVersion",
        LEASES.apiVersion(),
        "kind",
        LEASES.kind(),
        "metadata",
        metadata,
        "spec",
        spec);
  }

  private Reply send(String method, String path, @Nullable Map<String, ?> body) {
    return plane.send(method, path, body, terms.renewDeadline().dividedBy(2));
  }

  private void say(String words) {
    if (!words.equals(lastWords)) {
      lastWords = words;
      LOG.info("{}", words);
    }
  }

  /** Call it only once nothing more is written. */
  void release() {
    KubeObject last = own;
    own = null;
    if (last != null && update(last, "").ok()) {
      say("has released the Lease " + this);
    }
  }

  @Override
  public String toString() {
    return terms.namespace() + "/" + name;
  }
}
