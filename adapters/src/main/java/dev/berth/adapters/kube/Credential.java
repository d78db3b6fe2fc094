package dev.berth.adapters.kube;

import java.time.Instant;

/**
 * What proves who Berth is, for a time. A part that it lacks is empty.
 *
 * @param authorization the value of that header
 * @param certificate PEM in Base64, as is the key
 */
record Credential(String authorization, String certificate, String key, Instant expires) {
  /** Empty for no token. {@code field} is where the token came from. */
  static String bearer(String token, KubeconfigSection section, String field) {
    // The HTTP client would quote it in its own complaint.
    section.refuseIf(!token.matches("[ -~]*"), field, "gives a token that is not printable ASCII");
    return token.isEmpty() ? "" : "Bearer " + token;
  }

  @Override
  public String toString() {
    return "a credential";
  }
}
