package dev.berth.adapters.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.store.EndedJob;
import dev.berth.engine.model.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TraceTest {
  private static Trace read(String text) throws IOException {
    return Trace.read(
        "jobs.csv",
        text.replace("~", "\n").getBytes(StandardCharsets.UTF_8),
        Instant.EPOCH,
        Set.of("fpga"));
  }

  @Test
  void readsEveryColumn() throws IOException {
    Trace trace =
        read(
            """
            name,namespace,team,priority,replicas,labels,submitted,seconds,cpu,nvidia.com/gpu,fpga,owner
            "Train, large",ml,vision,-5,4,"tier=batch; site=eu",10.5,1:00:00,500m,2,1,ada
            plain,,,,,,0,30,1,0,,
            """);

    assertThat(trace.jobs())
        .containsExactly(
            new TraceJob(
                "Train, large",
                "ml",
                10_500,
                3_600_000,
                4,
                -5,
                Map.of("tier", "batch", "site", "eu", "berth.dev/team", "vision"),
                Resources.parse("cpu=500m, nvidia.com/gpu=2, fpga=1")),
            new TraceJob(
                "plain", "default", 0, 30_000, 1, null, Map.of(), Resources.parse("cpu=1")));
    assertThat(trace.warnings()).containsExactly("jobs.csv: the column owner is ignored");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      plain                | name,submitted,seconds,cpu~a,0,1500,1.5
      a byte order mark    | \uFEFFname,submitted,seconds,cpu~a,0,1500,1.5
      a title, empty rows  | Jobs of June,,,~~Name, Submitted ,SECONDS,CPU~,,,~a,0,1500,1.5~,,,
      decimal commas       | sep=;~name;submitted;seconds;cpu~a;0;1500,00;1,5
      tabs                 | name\tsubmitted\tseconds\tcpu~a\t0\t1.5E+03\t1500m
      empty columns        | ,name,submitted,seconds,cpu,,~,a,0,0:25:00,1.5,,
      """)
  void readsItAsSpreadsheetsSaveIt(String form, String text) throws IOException {
    assertThat(read(text).jobs())
        .containsExactly(
            new TraceJob(
                "a", "default", 0, 1_500_000, 1, null, Map.of(), Resources.parse("cpu=1.5")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-14T21:30:00Z",
        "2026-03-14 21:30",
        "2026-03-14T22:30:00.000+01:00",
        "2026/3/14 21:30:00 UTC",
        "3/14/2026 9:30 PM",
        "14/03/26 21:30",
        "14.03.2026 21:30:00",
        "14-Mar-2026 21:30",
        "14 Mar 2026 21:30",
        "Mar 14, 2026, 9:30 PM",
        "2026-03-14 22:30:00 +0100"
      })
  void readsDates(String date) throws IOException {
    Trace trace = read("name;submitted;seconds~a;" + date + ";1");

    assertThat(Instant.ofEpochMilli(trace.jobs().get(0).submitted()))
        .isEqualTo("2026-03-14T21:30:00Z");
    assertThat(trace.dated()).isTrue();
  }

  @Test
  void aHistoryReadsBackAndHoldsNoFormula() throws IOException {
    Resources requests = Resources.parse("cpu=1500m, memory=1.5Gi, pods=1");
    Instant at = Instant.ofEpochMilli(1234);
    EndedJob job =
        new EndedJob(
            1,
            "ml",
            "train",
            "=SUM(1,2)",
            -3,
            2,
            requests,
            List.of(),
            at,
            at.plusSeconds(9),
            at.plusMillis(10_125),
            EndedJob.JobOutcome.FINISHED,
            "",
            "");

    assertThat(read(HistoryTrace.csv(List.of(job))).jobs())
        .containsExactly(
            new TraceJob(
                "train",
                "ml",
                1234,
                1125,
                2,
                -3,
                Map.of(TraceJob.TEAM, "'=SUM(1,2)"),
                Resources.parse("cpu=1500m, memory=1.5Gi")));
  }

  @Test
  void oneDateTellsTheOrderOfAll() throws IOException {
    assertThat(
            read("name,submitted,seconds~a,01/02/2026,1~b,13/02/2026,1").jobs().get(0).submitted())
        .isEqualTo(Instant.parse("2026-02-01T00:00:00Z").toEpochMilli());
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ~                                          | jobs.csv: is empty
      name,submitted,seconds                     | has no job below its header
      name,submitted,cpu~a,0,1                   | has no column seconds
      name,submitted,seconds,cpu,CPU~a,0,1,1,2   | line 1, column cpu: is in the header twice
      name,submitted,seconds,cpu~a,0,1           | line 2: has 3 cells, and the header has 4
      name,submitted,seconds,cpu~a,0,1,1,5       | line 2: has 5 cells
      name,submitted,seconds~~a,0,1~b,0,soon     | line 4, column seconds: "soon" is not a number
      name,submitted,seconds~a,0,-1              | line 2, column seconds: "-1" is negative
      name,submitted,seconds~a,1780000000000,1   | is too large for seconds
      name,submitted,seconds~,0,1                | line 2, column name: is empty
      name,submitted,seconds,memory~a,0,1,4 GB   | line 2, column memory: "4 GB" is not a quantity
      name,submitted,seconds,GPUs~a,0,1,2        | column gpus: is no resource
      name,submitted,seconds,replicas~a,0,1,1.5  | column replicas: "1.5" is not a whole number from 1
      name,submitted,seconds,labels~a,0,1,urgent | column labels: "urgent" is not a list
      name,submitted,seconds,namespace~a,0,1,M L | column namespace: "M L" is no namespace
      name;submitted;seconds~a;0;1.500           | the mark may be a decimal one or group thousands
      name,submitted,seconds~a,0,"1,500"         | the mark may be a decimal one or group thousands
      name;submitted;seconds~a;0;1 500,00        | "1 500,00" is not a number
      name;submitted;seconds;cpu~a;0;1;1.500,5   | line 2, column cpu
      name,submitted,seconds~a,01/02/2026,1      | the day or the month may come first
      name,submitted,seconds~a,46187.71,1        | column submitted: looks like a spreadsheet's numbers for days
      name,submitted,seconds~a,2026-02-30,1      | "2026-02-30" is not a number of seconds, and the times are not all dates
      name,submitted,seconds~a,2026-02-03,1~b,5,1 | line 3, column submitted: "5" is not a date
      name,submitted,seconds~"a,0,1~b,0,1        | jobs.csv
      """)
  void namesWhatIsWrong(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }
}
