package dev.berth.adapters.input;

import dev.berth.adapters.input.document.Document;
import dev.berth.engine.threads.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Has another core take in a large file's documents, in order, while the next are parsed. */
final class DocumentQueue implements Consumer<Document> {
  private static final int BATCH = 1_000;

  private final Consumer<Document> sink;
  private List<Document> batch = new ArrayList<>();
  private CompletableFuture<?> previous = CompletableFuture.completedFuture(true);

  DocumentQueue(Consumer<Document> sink) {
    this.sink = sink;
  }

  @Override
  public void accept(Document document) {
    batch.add(document);
    if (batch.size() == BATCH) {
      List<Document> full = batch;
      batch = new ArrayList<>();
      Futures.await(previous);
      previous =
          Futures.inBackground(
              "documents",
              () -> {
                full.forEach(sink);
                return true;
              });
    }
  }

  /** Returns once the sink has had every document, or throws what it threw. */
  void drain() {
    Futures.await(previous);
    batch.forEach(sink);
  }
}
