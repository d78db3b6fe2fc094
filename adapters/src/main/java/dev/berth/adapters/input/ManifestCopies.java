package dev.berth.adapters.input;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Recognises annotations in which a tool keeps a copy of an object. A copy holds all that the
 * object does, such as passwords among its environment variables.
 */
final class ManifestCopies {
  /** Those of kapp, of Rancher's Fleet and k3s, and of OpenShift. */
  private static final List<String> KEYS =
      List.of(
          "kapp.k14s.io/original",
          "kapp.k14s.io/original-diff",
          "kapp.k14s.io/original-diff-full",
          "objectset.rio.cattle.io/applied",
          "openshift.io/encoded-deployment-config");

  /** The name that kubectl gave it, and the variants of it that operators use. */
  private static final Pattern LAST_APPLIED =
      Pattern.compile(
          "(.*[/._-])?last[_-]?(applied|handled)([_-]?(config|configuration|spec|state|manifest))?");

  /** In base64: gzip, zip, and JSON that starts with apiVersion, kind, metadata or spec. */
  private static final List<String> ENCODED =
      List.of(
          "H4sI", "UEsDB", "eyJhcGlWZXJzaW9u", "eyJraW5kIjoi", "eyJtZXRhZGF0YSI6", "eyJzcGVjIjp7");

  /** A field with a map or a list under it, in JSON or in YAML, that only a manifest would have. */
  private static final Pattern BODY =
      Pattern.compile("\\b(metadata|spec|containers|stringData)\\\\?\"?:[ \\t]*[{\\[\\r\\n]");

  private ManifestCopies() {}

  static boolean isCopy(String key, String value) {
    if (key.startsWith("berth.dev/") || key.contains("karmada.io/")) {
      return false;
    }
    return KEYS.contains(key)
        || LAST_APPLIED.matcher(key.toLowerCase(Locale.ROOT)).matches()
        || ENCODED.stream().anyMatch(value::startsWith)
        || BODY.matcher(value).find();
  }
}
