package dev.berth.adapters.rules;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.rules.RuleTests.CaseResult;
import dev.berth.adapters.rules.RuleTests.TestRun;
import dev.berth.engine.rules.RuleProblem;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** A test run for people, and as JUnit XML for CI. */
public final class TestReport {
  private TestReport() {}

  /** Failures in full and the totals last, where the eye lands; passes only if asked for. */
  public static void write(TestRun report, Page page, boolean passesToo) {
    for (CaseResult result : report.results()) {
      if (!result.passed()) {
        page.line(Tone.BAD, "FAIL  " + result.file() + ":" + result.line() + "  " + result.name());
        result.failure().forEach(line -> page.line("      " + line));
        page.gap();
      } else if (passesToo) {
        page.line(Tone.GOOD, "ok    " + result.file() + ":" + result.line() + "  " + result.name());
      }
    }
    report.errors().forEach(error -> page.line(Tone.BAD, "error: " + error));
    report
        .unfired()
        .forEach(rule -> page.line(Tone.NOTICE, "warning: " + rule.problem("no case fires it")));
    int failed = report.failed();
    String totals =
        "%s passed, %s failed"
            .formatted(Text.number(report.results().size() - failed), Text.number(failed));
    if (!report.errors().isEmpty()) {
      totals += ", " + Text.count(report.errors().size(), "error");
    }
    if (report.rules() > 0) {
      int fired = report.rules() - report.unfired().size();
      totals += "; " + fired + " of " + Text.count(report.rules(), "rule") + " fired";
    }
    page.line(report.passed() ? Tone.GOOD : Tone.BAD, totals);
  }

  /** One suite for each test file. What kept cases from running is a case with an error. */
  public static void writeJUnit(TestRun report, OutputStream out) throws IOException {
    Map<Path, List<CaseResult>> byFile =
        report.results().stream()
            .collect(Collectors.groupingBy(CaseResult::file, TreeMap::new, Collectors.toList()));
    try {
      XMLStreamWriter xml =
          XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
      xml.writeStartDocument("UTF-8", "1.0");
      open(xml, "testsuites", "berth rules test");
      counts(
          xml,
          report.results().size() + report.errors().size(),
          report.failed(),
          report.errors().size());
      for (Map.Entry<Path, List<CaseResult>> file : byFile.entrySet()) {
        suite(xml, file.getKey().toString(), file.getValue());
      }
      if (!report.errors().isEmpty()) {
        errors(xml, report.errors());
      }
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException unwritten) {
      throw new IOException(unwritten.getMessage(), unwritten);
    }
    out.write('\n');
  }

  private static void suite(XMLStreamWriter xml, String file, List<CaseResult> results)
      throws XMLStreamException {
    open(xml, "testsuite", file);
    counts(xml, results.size(), results.stream().filter(result -> !result.passed()).count(), 0);
    for (CaseResult result : results) {
      open(xml, "testcase", result.name());
      xml.writeAttribute("classname", safe(file));
      xml.writeAttribute("time", BigDecimal.valueOf(result.took().toMillis(), 3).toPlainString());
      if (!result.passed()) {
        detail(xml, "failure", result.failure());
      }
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private static void errors(XMLStreamWriter xml, List<RuleProblem> errors)
      throws XMLStreamException {
    open(xml, "testsuite", "errors");
    counts(xml, errors.size(), 0, errors.size());
    for (RuleProblem error : errors) {
      open(xml, "testcase", error.toString());
      xml.writeAttribute("classname", safe(error.file()));
      detail(xml, "error", List.of(error.toString()));
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private static void open(XMLStreamWriter xml, String element, String name)
      throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
    xml.writeAttribute("name", safe(name));
  }

  private static void counts(XMLStreamWriter xml, long tests, long failures, long errors)
      throws XMLStreamException {
    xml.writeAttribute("tests", Long.toString(tests));
    xml.writeAttribute("failures", Long.toString(failures));
    xml.writeAttribute("errors", Long.toString(errors));
  }

  private static void detail(XMLStreamWriter xml, String element, List<String> lines)
      throws XMLStreamException {
    xml.writeStartElement(element);
    xml.writeAttribute(
        "message",
        safe(lines.stream().limit(3).map(String::strip).collect(Collectors.joining(" "))));
    xml.writeCharacters(lines.stream().map(TestReport::safe).collect(Collectors.joining("\n")));
    xml.writeEndElement();
  }

  /** XML 1.0 has no way to write control characters, lone surrogates or the last two of a plane. */
  private static String safe(String text) {
    return Text.printable(text).replaceAll("[\\p{Cs}\\uFFFE\\uFFFF]", "?");
  }
}
