package dev.berth.engine.rules;

import dev.berth.engine.rules.RuleShape.Trait;
import dev.berth.engine.verdict.Enforcement;
import dev.berth.engine.verdict.RuleMode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A unit as byte code. The stored form needs no version of its own: the unit's key changes with
 * this class.
 *
 * @param models the classes that implement the Drools model
 */
record Compiled(List<String> models, List<RuleShape> rules, Map<String, byte[]> classes) {
  byte[] toBytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(models.size());
      for (String model : models) {
        out.writeUTF(model);
      }
      out.writeInt(rules.size());
      for (RuleShape rule : rules) {
        out.writeUTF(rule.name());
        out.writeInt(rule.file());
        out.writeInt(rule.line());
        out.writeInt(rule.lastLine());
        for (Trait trait : Trait.values()) {
          out.writeBoolean(rule.is(trait));
        }
        out.writeUTF(rule.mode().enforcement().name());
        out.writeDouble(rule.mode().penalty());
        out.writeLong(rule.halfLife().toMillis());
      }
      out.writeInt(classes.size());
      for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
        out.writeUTF(entry.getKey());
        out.writeInt(entry.getValue().length);
        out.write(entry.getValue());
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.toByteArray();
  }

  /** Nothing, if the bytes are not what {@link #toBytes} wrote. */
  static Optional<Compiled> fromBytes(byte[] bytes) {
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      List<String> models = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        models.add(in.readUTF());
      }
      List<RuleShape> rules = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        rules.add(
            new RuleShape(
                in.readUTF(),
                in.readInt(),
                in.readInt(),
                in.readInt(),
                traits(in),
                new RuleMode(Enforcement.valueOf(in.readUTF()), in.readDouble()),
                Duration.ofMillis(in.readLong())));
      }
      Map<String, byte[]> classes = new TreeMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        classes.put(in.readUTF(), in.readNBytes(in.readInt()));
      }
      return in.read() < 0 ? Optional.of(new Compiled(models, rules, classes)) : Optional.empty();
    } catch (IOException | IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  private static Set<Trait> traits(DataInputStream in) throws IOException {
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    for (Trait trait : Trait.values()) {
      if (in.readBoolean()) {
        traits.add(trait);
      }
    }
    return traits;
  }
}
