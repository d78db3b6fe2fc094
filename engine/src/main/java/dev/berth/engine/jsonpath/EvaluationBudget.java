package dev.berth.engine.jsonpath;

/** Stops a template whose unions, descents or ranges multiply without end. */
final class EvaluationBudget {
  private static final long MOST = 1_000_000;

  private long spent;

  void spend(long valuesOrCharacters) throws JsonPathException {
    spent += valuesOrCharacters;
    if (spent > MOST) {
      throw new JsonPathException("it yields more than a million values or characters");
    }
  }
}
