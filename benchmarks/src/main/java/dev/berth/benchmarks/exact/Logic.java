package dev.berth.benchmarks.exact;

import com.google.ortools.sat.CpModel;
import com.google.ortools.sat.LinearArgument;
import com.google.ortools.sat.LinearExpr;
import com.google.ortools.sat.Literal;
import java.util.List;
import java.util.stream.Stream;

/** A CP-SAT model with exact {@code and} and {@code or}, which fold constants away. */
final class Logic {
  final CpModel model = new CpModel();
  final Literal yes = model.trueLiteral();
  final Literal no = yes.not();

  Literal choice() {
    return model.newBoolVar("");
  }

  boolean never(Literal literal) {
    return literal.getIndex() == no.getIndex();
  }

  Literal any(Stream<Literal> literals) {
    List<Literal> open = literals.filter(literal -> !never(literal)).toList();
    if (open.stream().anyMatch(literal -> never(literal.not()))) {
      return yes;
    }
    if (open.size() < 2) {
      return open.isEmpty() ? no : open.get(0);
    }
    Literal result = choice();
    model.addBoolOr(open).onlyEnforceIf(result);
    open.forEach(literal -> model.addImplication(literal, result));
    return result;
  }

  Literal any(Literal... literals) {
    return any(Stream.of(literals));
  }

  Literal all(Stream<Literal> literals) {
    return any(literals.map(Literal::not)).not();
  }

  Literal all(Literal... literals) {
    return all(Stream.of(literals));
  }

  Literal atLeast(LinearArgument value, long least) {
    Literal result = choice();
    model.addGreaterOrEqual(value, least).onlyEnforceIf(result);
    model.addLessThan(value, least).onlyEnforceIf(result.not());
    return result;
  }

  /** Requires that not all of these hold at once. */
  void forbid(Literal... literals) {
    if (Stream.of(literals).noneMatch(this::never)) {
      model.addBoolOr(Stream.of(literals).map(Literal::not).toList());
    }
  }

  /** Requires {@code low <= high} wherever all the conditions hold. */
  void order(LinearArgument low, LinearArgument high, Literal... conditions) {
    if (Stream.of(conditions).noneMatch(this::never)) {
      model.addLessOrEqual(low, high).onlyEnforceIf(conditions);
    }
  }

  static LinearExpr sum(Stream<? extends LinearArgument> terms) {
    return LinearExpr.sum(terms.toArray(LinearArgument[]::new));
  }
}
