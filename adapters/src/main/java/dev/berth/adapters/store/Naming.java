package dev.berth.adapters.store;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.ObjectNames;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Names new objects, and checks their names, as an API server does. Any thread may use it. */
final class Naming {
  private static final String ALPHABET = "bcdfghjklmnpqrstvwxz2456789";
  private static final int SUFFIX = 5;
  private static final int LONGEST_PREFIX = 63 - SUFFIX;

  /** Coprime with the number of suffixes, so requests in hand never draw the same one. */
  private static final long STRIDE = 8_868_113;

  private final AtomicLong drawn = new AtomicLong(ThreadLocalRandom.current().nextInt(1 << 30));
  private final Predicate<ObjectKey> stored;

  Naming(Predicate<ObjectKey> stored) {
    this.stored = stored;
  }

  /**
   * The objects, each with a name. One that is stored already keeps its name, whatever it is.
   *
   * @throws BadInputException if Kubernetes would refuse a new name
   */
  KubeObjects.Parsed named(KubeObjects.Parsed parsed) {
    Set<ObjectKey> sent =
        parsed.objects().stream().map(KubeObject::key).collect(Collectors.toSet());
    List<KubeObject> objects =
        parsed.objects().stream()
            .map(each -> each.unnamed() ? generated(each, sent) : each)
            .toList();
    ObjectNames.requireValid(
        objects.stream()
            .filter(each -> !stored.test(each.key()) && !madeFromOneOf(sent, each))
            .toList());
    return new KubeObjects.Parsed(objects, parsed.warnings());
  }

  /** An export holds the bindings that Berth named after their templates, such as a Role's. */
  private static boolean madeFromOneOf(Set<ObjectKey> sent, KubeObject object) {
    return object.key().role() == ObjectKey.Role.BINDING
        && sent.contains(object.resource())
        && Catalog.bindingKeyFor(object.resource()).equals(object.key());
  }

  private KubeObject generated(KubeObject object, Set<ObjectKey> sent) {
    String prefix = object.at("metadata.generateName").text();
    KubeObject named;
    do {
      StringBuilder name = new StringBuilder(prefix);
      name.setLength(Math.min(prefix.length(), LONGEST_PREFIX));
      long number = drawn.addAndGet(STRIDE);
      for (int i = 0; i < SUFFIX; i++, number /= ALPHABET.length()) {
        name.append(ALPHABET.charAt((int) (number % ALPHABET.length())));
      }
      named = object.named(name.toString());
    } while (sent.contains(named.key()) || stored.test(named.key()));
    return named;
  }
}
