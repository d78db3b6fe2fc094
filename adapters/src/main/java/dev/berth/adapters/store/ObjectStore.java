package dev.berth.adapters.store;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.loop.Change;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.loop.Stored;
import dev.berth.adapters.report.Json;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The standalone service's control plane: it keeps objects, makes bindings from templates and
 * policies, tells the loop what changed, and records the loop's decisions. Any thread may use it.
 */
public final class ObjectStore implements ServedStore {
  /** How many decisions, and how many ended jobs, the history keeps. */
  public static final int HISTORY = 100_000;

  final Database database;
  private final Tables tables;
  private final Cordons cordons;
  private final Catalog catalog = new Catalog();
  private final DamagedRows damaged = new DamagedRows(catalog);
  private final Naming naming =
      new Naming(key -> catalog.row(key) != null || damaged.all().containsKey(key));
  private final HistoryReader past;
  private final JobEndings endings;
  private final Receipts receipts;
  private final int history;
  private @Nullable SchedulingLoop loop;

  /** Those of the {@link #write} in hand, which holds the lock. */
  private String caller = "";

  private @Nullable IdempotencyKey idempotencyKey;

  ObjectStore(Path folder, int history) {
    this.history = history;
    database = Database.open(folder, Schema.STEPS);
    tables = new Tables(database);
    cordons = new Cordons(database);
    past = new HistoryReader(database);
    receipts = new Receipts(database);
    endings =
        new JobEndings(
            database, catalog, binding -> read(List.of(binding)).bindings().get(0).workload());
  }

  /**
   * Opens and locks the store in a folder that exists, or makes one there.
   *
   * @throws StoreException if another process has it, or it is not one that this Berth can keep
   */
  public static ObjectStore open(Path folder) {
    return new ObjectStore(folder, HISTORY);
  }

  @Override
  public synchronized CompletableFuture<?> feed(SchedulingLoop target) {
    loop = target;
    List<Change> changes = new ArrayList<>(past.recentUse(target.rules().longestHalfLife(), now()));
    changes.addAll(new StoreLoader(tables, catalog, damaged).load(this::read));
    return target.submit(changes);
  }

  @Override
  public NavigableMap<ObjectKey, Row> objects() {
    return Collections.unmodifiableNavigableMap(catalog.rows);
  }

  @Override
  public long revision() {
    return database.version();
  }

  @Override
  public NavigableMap<ObjectKey, Damage> damaged() {
    return damaged.all();
  }

  @Override
  public Backup backup() {
    return database.backup();
  }

  @Override
  public synchronized List<Row> export() {
    return List.copyOf(catalog.rows.values());
  }

  @Override
  public List<PastDecision> history(HistoryFilter filter, long before, int limit) {
    return past.decisions(filter, before, limit);
  }

  @Override
  public List<EndedJob> endedJobs(HistoryFilter filter, long before, int limit) {
    return past.jobs(filter, before, limit);
  }

  @Override
  public List<String> namesInHistory() {
    return past.names();
  }

  @Override
  public synchronized Written write(
      String name, @Nullable IdempotencyKey key, Supplier<Applied> change) {
    Receipts.Receipt receipt = key == null ? null : receipts.find(key, now()).orElse(null);
    if (receipt != null) {
      return receipt.answer() == null
          ? new Written.Unanswered(
              askedAgain(Json.read(receipt.effect(), Receipts.Effect.class)), true)
          : new Written.Answered(receipt.answer());
    }
    caller = name;
    idempotencyKey = key;
    try {
      return new Written.Unanswered(change.get(), false);
    } finally {
      caller = "";
      idempotencyKey = null;
    }
  }

  /**
   * For a retry whose first try is still in hand, or was cut off: the decisions as they are now.
   */
  private Applied askedAgain(Receipts.Effect effect) {
    List<KubeObject> objects = new ArrayList<>();
    for (WorkloadId id : effect.bindings()) {
      Row row = catalog.row(ObjectKey.of(id));
      if (row == null) {
        throw new ConflictException(
            "this request was carried out before, and " + id + " has since been deleted");
      }
      objects.add(row.object());
    }
    List<KubeObjects.Bound> bindings = read(objects).bindings();
    return new Applied(
        effect.objects(),
        bindings.stream().map(KubeObjects.Bound::workload).toList(),
        List.of(),
        loop().submit(bindings.stream().map(catalog::asked).toList()),
        List.of());
  }

  @Override
  public synchronized void keepAnswer(IdempotencyKey key, Applied applied, byte[] answer) {
    database.transact(false, () -> receipts.put(key, applied, answer, now()));
  }

  @Override
  public KubeObjects.Parsed parse(List<Source> sources) {
    return naming.named(KubeObjects.parse(sources, catalog.definitions()));
  }

  @Override
  public Mode mode() {
    return Mode.STANDALONE;
  }

  @Override
  public synchronized Applied apply(
      List<KubeObject> objects, boolean dryRun, Consumer<Applied> check) {
    return store(objects.stream().map(Merge::undated).toList(), dryRun, check);
  }

  @Override
  public synchronized Applied seed(List<KubeObject> objects) {
    return store(objects, false, any -> {});
  }

  private Applied store(List<KubeObject> objects, boolean dryRun, Consumer<Applied> check) {
    Instant now = now();
    List<KubeObject> merged =
        objects.stream()
            .map(cordons::keptOn)
            .map(each -> Merge.of(each, catalog.row(each.key()), now))
            .toList();
    Edit edit = edit(merged, List.of());
    check.accept(edit.preview());
    if (dryRun) {
      return edit.preview();
    }
    Applied applied = carryOut(edit, null);
    repeatStatuses(objects, applied);
    return applied;
  }

  /** After a quick rescale, the status that shows a binding running is the one that it had. */
  private void repeatStatuses(List<KubeObject> sent, Applied applied) {
    Set<Applied.Outcome> outcomes = Set.copyOf(applied.objects());
    List<Change.StatusRepeated> repeated =
        sent.stream()
            .filter(
                each ->
                    outcomes.contains(new Applied.Outcome(each.key(), Applied.Result.UNCHANGED)))
            .filter(
                each -> each.key().role() == ObjectKey.Role.BINDING && !each.reports().isEmpty())
            .map(each -> new Change.StatusRepeated(each.key().id()))
            .toList();
    if (!repeated.isEmpty()) {
      var unused = loop().submit(repeated);
    }
  }

  @Override
  public boolean failsOver() {
    return true;
  }

  @Override
  public synchronized Optional<Applied> suspend(WorkloadId id, boolean suspended) {
    return Optional.ofNullable(catalog.row(ObjectKey.of(id)))
        .map(row -> row.object().with(suspended ? true : null, "spec", "suspension", "scheduling"))
        .map(binding -> carryOut(edit(List.of(binding), List.of()), null));
  }

  @Override
  public synchronized Optional<CompletableFuture<?>> cordon(String name, boolean cordoned) {
    Row old = catalog.row(ObjectKey.of("cluster.karmada.io/v1alpha1", "Cluster", "", name));
    if (old == null && (cordoned || !cordons.has(name))) {
      return Optional.empty();
    }
    if (old == null) {
      database.transact(true, () -> cordons.set(name, false));
      return Optional.of(loop().submit(List.of()));
    }
    KubeObject cluster = Cordons.marked(old.object(), cordoned);
    Cluster read = read(List.of(cluster)).clusters().get(0);
    Row row = new Row(old.key(), revision() + 1, cluster.json());
    database.transact(
        true,
        row.version(),
        () -> {
          tables.put(row, "", null);
          cordons.set(name, cordoned);
        });
    catalog.replace(row);
    // The cluster has not reported anything new, so no reservation may end on this.
    return Optional.of(loop().submit(List.of(new Change.ClusterReported(read, Instant.EPOCH))));
  }

  @Override
  public RolloutStore rollouts() {
    return new RolloutTable(database);
  }

  @Override
  public synchronized Applied reinterpret() {
    return carryOut(edit(templates(), List.of()), null);
  }

  @Override
  public void tryRules(RuleBook rules) {
    Collection<KubeObject> context;
    synchronized (this) {
      context = catalog.context(templates(), List.of());
    }
    KubeObjects.read(context, new TreeSet<>(), () -> rules);
  }

  private List<KubeObject> templates() {
    return catalog.rows.values().stream()
        .filter(row -> catalog.bindingOf(row.key()) != null)
        .map(Row::object)
        .toList();
  }

  @Override
  public synchronized Applied end(WorkloadId id, EndedJob.JobOutcome outcome) {
    ObjectKey binding = ObjectKey.of(id);
    return catalog.row(binding) == null
        ? Applied.nothing(loop().submit(List.of()))
        : remove(Objects.requireNonNullElse(catalog.templateOf(binding), binding), "", outcome);
  }

  @Override
  public synchronized Applied delete(ObjectKey key, String resourceVersion) {
    return remove(key, resourceVersion, null);
  }

  private Applied remove(
      ObjectKey key, String resourceVersion, EndedJob.@Nullable JobOutcome outcome) {
    Row row = damaged.all().containsKey(key) ? damaged.placeholder(key) : catalog.row(key);
    if (row != null
        && !resourceVersion.isEmpty()
        && !resourceVersion.equals(Long.toString(row.version()))) {
      throw Merge.stale(row, resourceVersion);
    }
    if (catalog.templateOf(key) != null) {
      throw new ConflictException(
          key + " is made from " + catalog.templateOf(key) + "; delete that instead");
    }
    Removal removal = row == null ? Removal.NONE : Removal.of(row, catalog);
    return carryOut(edit(removal.orphaned(), removal.gone()), outcome);
  }

  private Edit edit(List<KubeObject> arriving, List<KubeObject> gone) {
    List<KubeObject> outgoing = new ArrayList<>(gone);
    arriving.stream()
        .map(KubeObject::key)
        .filter(each -> each.role() == ObjectKey.Role.POLICY && catalog.row(each) != null)
        .forEach(each -> outgoing.add(catalog.object(each)));
    KubeObjects.Reading reading = read(catalog.context(arriving, outgoing), gone);
    KubeObjects.requireTemplates(
        arriving.stream().filter(each -> catalog.row(each.key()) == null).toList(),
        reading,
        loop()::rules);
    return new Edit(catalog, arriving, gone, reading, revision());
  }

  /** {@code outcome} is how the caller says that the deleted jobs end, if it does. */
  private Applied carryOut(Edit edit, EndedJob.@Nullable JobOutcome outcome) {
    Applied preview = edit.preview();
    Instant now = now();
    List<EndedJob> ended = endings.in(edit, outcome, caller, loop().state(), now);
    IdempotencyKey key = idempotencyKey;
    if (!edit.isEmpty() || key != null) {
      // The loop's commit makes this durable, and nobody is answered before that.
      database.transact(
          false,
          edit.version(),
          () -> {
            damaged.delete(edit.keys(), tables);
            edit.write(tables, caller);
            endings.write(ended, history);
            if (key != null) {
              receipts.put(key, preview, null, now);
            }
          });
      edit.book();
      damaged.forget(edit.keys());
    }
    return new Applied(
        preview.objects(),
        preview.workloads(),
        preview.warnings(),
        loop().submit(edit.changes(now)),
        ended);
  }

  private KubeObjects.Reading read(Collection<KubeObject> objects) {
    return read(objects, List.of());
  }

  private KubeObjects.Reading read(Collection<KubeObject> objects, List<KubeObject> gone) {
    List<String> arriving =
        objects.stream()
            .map(KubeObject::key)
            .filter(key -> key.role() == ObjectKey.Role.CLUSTER)
            .map(ObjectKey::name)
            .toList();
    SortedSet<String> names = catalog.clusterNames();
    if (!names.containsAll(arriving)) {
      names = new TreeSet<>(names);
      names.addAll(arriving);
    }
    List<KubeObject> referrers = new ArrayList<>(catalog.referrers.of(objects));
    gone.forEach(each -> referrers.removeIf(referrer -> referrer.key().equals(each.key())));
    return KubeObjects.read(objects, referrers, names, loop()::rules);
  }

  @Override
  public synchronized Map<WorkloadId, Stored> commit(Commit commit) {
    DecisionEdit edit = new DecisionEdit(catalog, commit, revision(), loop().state(), now());
    List<KubeObjects.Bound> bindings =
        edit.bindings().isEmpty() ? List.of() : read(edit.bindings()).bindings();
    if (database.unsynced() || !edit.isEmpty()) {
      database.transact(
          true,
          edit.version(),
          () -> {
            edit.write(tables);
            tables.forgetAllBut(history);
          });
      edit.book();
    }
    return bindings.stream()
        .collect(Collectors.toMap(each -> each.workload().id(), catalog::stored));
  }

  private Instant now() {
    return loop().options().clock().instant();
  }

  private SchedulingLoop loop() {
    return Objects.requireNonNull(loop, "the store feeds no loop yet");
  }

  @Override
  public synchronized void close() {
    database.close();
  }
}
