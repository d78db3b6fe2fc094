package dev.berth.adapters.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.adapters.input.document.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DocumentQueueTest {
  private static void send(DocumentQueue queue, int count) {
    IntStream.range(0, count).forEach(line -> queue.accept(new Document(line, "", List.of())));
    queue.drain();
  }

  @Test
  void everyDocumentArrivesOnceAndInOrder() {
    List<Integer> lines = new ArrayList<>();
    send(new DocumentQueue(document -> lines.add(document.line())), 3_500);

    assertThat(lines).isEqualTo(IntStream.range(0, 3_500).boxed().toList());
  }

  @Test
  void aRefusalEndsTheReading() {
    List<Integer> lines = new ArrayList<>();
    BadInputException refusal = new BadInputException(new Problem("f", "", "", "too many"));
    DocumentQueue queue =
        new DocumentQueue(
            document -> {
              lines.add(document.line());
              if (document.line() == 1_200) {
                throw refusal;
              }
            });

    assertThatThrownBy(() -> send(queue, 9_000)).isSameAs(refusal);
    assertThat(lines).hasSize(1_201);
  }
}
