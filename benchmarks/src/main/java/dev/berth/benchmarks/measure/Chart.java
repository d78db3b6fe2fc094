package dev.berth.benchmarks.measure;

import dev.berth.adapters.report.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Series of points as an SVG file. Time spans decades, so the x axis is always logarithmic. */
public final class Chart {
  private static final List<String> COLOURS =
      List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#555555");
  private static final int LEFT = 70;
  private static final int RIGHT = 520;
  private static final int TOP = 45;
  private static final int BOTTOM = 310;

  private record Point(double x, double y) {}

  private record Axis(List<Double> ticks, DoubleUnaryOperator scale) {
    double position(double value, int from, int to) {
      double low = scale.applyAsDouble(ticks.get(0));
      double high = scale.applyAsDouble(ticks.get(ticks.size() - 1));
      return from + (to - from) * (scale.applyAsDouble(value) - low) / (high - low);
    }
  }

  private final String title;
  private final String xLabel;
  private final String yLabel;
  private final boolean logarithmicY;
  private final Map<String, List<Point>> series = new LinkedHashMap<>();

  public Chart(String title, String xLabel, String yLabel, boolean logarithmicY) {
    this.title = title;
    this.xLabel = xLabel;
    this.yLabel = yLabel;
    this.logarithmicY = logarithmicY;
  }

  public void add(String name, double x, double y) {
    series.computeIfAbsent(name, first -> new ArrayList<>()).add(new Point(x, y));
  }

  public void write(Path file) throws IOException {
    if (!series.isEmpty()) {
      Files.writeString(file, svg());
    }
  }

  private Axis axis(ToDoubleFunction<Point> coordinate, boolean logarithmic) {
    var range =
        series.values().stream().flatMap(List::stream).mapToDouble(coordinate).summaryStatistics();
    if (logarithmic) {
      int first = (int) Math.floor(Math.log10(range.getMin()));
      int last = Math.max(first + 1, (int) Math.ceil(Math.log10(range.getMax())));
      return new Axis(
          IntStream.rangeClosed(first, last).mapToObj(power -> Math.pow(10, power)).toList(),
          Math::log10);
    }
    double rough = Math.max(1, (range.getMax() - range.getMin()) / 5);
    double decade = Math.pow(10, Math.floor(Math.log10(rough)));
    double step =
        decade
            * IntStream.of(1, 2, 5, 10).filter(factor -> factor * decade >= rough).min().orElse(10);
    int last = (int) Math.ceil(range.getMax() / step);
    int first = Math.min(last - 1, (int) Math.floor(range.getMin() / step));
    return new Axis(
        IntStream.rangeClosed(first, last).mapToObj(tick -> tick * step).toList(), value -> value);
  }

  String svg() {
    Axis across = axis(Point::x, true);
    Axis up = axis(Point::y, logarithmicY);
    StringJoiner svg = new StringJoiner("\n", "", "\n</svg>\n");
    svg.add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 680 360' font-family='sans-serif' font-size='12'>");
    svg.add("<rect width='680' height='360' fill='white'/>");
    svg.add(text(LEFT, 18, "font-weight='bold'", title));
    svg.add(text(LEFT, TOP - 10, "", yLabel));
    svg.add(text(RIGHT, BOTTOM + 38, "text-anchor='end'", xLabel));
    for (double tick : across.ticks()) {
      double x = across.position(tick, LEFT, RIGHT);
      svg.add(format("<path d='M%.1f %dV%d' stroke='#ddd'/>", x, TOP, BOTTOM));
      svg.add(text(x, BOTTOM + 18, "text-anchor='middle'", label(tick)));
    }
    for (double tick : up.ticks()) {
      double y = up.position(tick, BOTTOM, TOP);
      svg.add(format("<path d='M%d %.1fH%d' stroke='#ddd'/>", LEFT, y, RIGHT));
      svg.add(text(LEFT - 8, y + 4, "text-anchor='end'", label(tick)));
    }
    int drawn = 0;
    for (Map.Entry<String, List<Point>> each : series.entrySet()) {
      String colour = COLOURS.get(drawn % COLOURS.size());
      StringJoiner line = new StringJoiner(" ");
      for (Point point : each.getValue()) {
        double x = across.position(point.x(), LEFT, RIGHT);
        double y = up.position(point.y(), BOTTOM, TOP);
        line.add(format("%.1f,%.1f", x, y));
        svg.add(
            format(
                "<circle cx='%.1f' cy='%.1f' r='%d' fill='%s'/>",
                x, y, each.getValue().size() > 10 ? 2 : 4, colour));
      }
      svg.add(format("<polyline points='%s' fill='none' stroke='%s'/>", line, colour));
      svg.add(text(RIGHT + 20, TOP + 10 + 20.0 * drawn++, "fill='" + colour + "'", each.getKey()));
    }
    return svg.toString();
  }

  private static String label(double tick) {
    return tick >= 1
        ? Text.number(Math.round(tick))
        : new BigDecimal(tick, MathContext.DECIMAL32).stripTrailingZeros().toPlainString();
  }

  private static String text(double x, double y, String attributes, String text) {
    String escaped =
        Text.printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return format("<text x='%.1f' y='%.1f' %s>%s</text>", x, y, attributes, escaped);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
