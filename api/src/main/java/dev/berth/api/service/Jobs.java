package dev.berth.api.service;

import dev.berth.adapters.input.BadInputException;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rules.RuleException;
import dev.berth.engine.threads.Futures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs jobs one at a time, so that requests keep a core, and remembers the last few. */
public final class Jobs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
  private static final int MOST_WAITING = 4;

  /** A result holds a whole fleet's plan. */
  private static final int KEPT = 8;

  private final ExecutorService worker = Executors.newSingleThreadExecutor(Futures.daemons("job"));
  private final Map<String, Job> jobs = new LinkedHashMap<>();
  private final Events events;

  Jobs(Events events) {
    this.events = events;
  }

  /**
   * Queues work, which reports to the progress that it is given and stops when that asks.
   *
   * @throws BusyException if too many jobs are not over
   */
  public synchronized Job start(String kind, Function<Progress, Job.Result> work) {
    if (jobs.values().stream().filter(job -> !job.over()).count() >= MOST_WAITING) {
      throw new BusyException(
          MOST_WAITING + " jobs are queued or running; wait for one, or cancel one");
    }
    Job job = new Job(kind);
    jobs.put(job.id(), job);
    jobs.values().stream()
        .filter(Job::over)
        .limit(Math.max(0, jobs.size() - KEPT))
        .map(Job::id)
        .toList()
        .forEach(jobs::remove);
    worker.execute(() -> run(job, work));
    return job;
  }

  private void run(Job job, Function<Progress, Job.Result> work) {
    try {
      if (job.begin()) {
        events.publish(EventType.JOB, job.document());
        job.finish(work.apply(job));
      }
    } catch (BadOperationException | BadInputException | RuleException refused) {
      job.fail(String.valueOf(refused.getMessage()));
    } catch (RuntimeException | OutOfMemoryError fault) {
      LOG.error("a " + job.kind() + " job failed", fault);
      job.fail("A fault in Berth. The server's log has the cause.");
    } finally {
      job.end();
    }
    events.publish(EventType.JOB, job.document());
  }

  public synchronized Optional<Job> find(String id) {
    return Optional.ofNullable(jobs.get(id));
  }

  /** Oldest first. */
  public synchronized List<Job> all() {
    return List.copyOf(jobs.values());
  }

  @Override
  public void close() {
    all().forEach(Job::cancel);
    worker.shutdown();
  }
}
