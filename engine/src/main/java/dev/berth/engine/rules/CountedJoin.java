package dev.berth.engine.rules;

import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.util.List;
import org.drools.base.base.ObjectType;
import org.drools.base.base.ValueResolver;
import org.drools.base.reteoo.BaseTuple;
import org.drools.base.rule.Pattern;
import org.drools.base.rule.constraint.BetaConstraint;
import org.drools.core.RuleBaseConfiguration;
import org.drools.core.common.BetaConstraints;
import org.drools.core.reteoo.BetaMemory;
import org.drools.core.reteoo.Tuple;
import org.drools.core.reteoo.builder.BuildContext;
import org.drools.util.bitmask.BitMask;
import org.kie.api.runtime.rule.FactHandle;

/**
 * A join's test that also reports each attempt and match. Drools works out a whole join before it
 * fires a rule, so neither a fire limit nor {@code halt()} can stop one that explodes.
 */
@SuppressWarnings({"rawtypes", "ExternalizableMissingNoArgConstructor"})
final class CountedJoin<C> implements BetaConstraints<C> {
  private static final long serialVersionUID = 1L;

  private final BetaConstraints<C> test;
  private final String rule;
  private final boolean keepsMatches;

  CountedJoin(BetaConstraints<C> test, String rule, boolean keepsMatches) {
    this.test = test;
    this.rule = rule;
    this.keepsMatches = keepsMatches;
  }

  @Override
  public boolean isAllowedCachedLeft(C context, FactHandle handle) {
    return counted(test.isAllowedCachedLeft(context, handle));
  }

  @Override
  public boolean isAllowedCachedRight(BaseTuple tuple, C context) {
    return counted(test.isAllowedCachedRight(tuple, context));
  }

  private boolean counted(boolean matched) {
    RuleThread thread = RuleThread.current();
    thread.step(rule);
    if (matched && keepsMatches) {
      thread.matched(rule);
    }
    return matched;
  }

  @Override
  public C createContext() {
    return test.createContext();
  }

  @Override
  public void updateFromTuple(C context, ValueResolver resolver, Tuple tuple) {
    test.updateFromTuple(context, resolver, tuple);
  }

  @Override
  public void updateFromFactHandle(C context, ValueResolver resolver, FactHandle handle) {
    test.updateFromFactHandle(context, resolver, handle);
  }

  @Override
  public BetaConstraint[] getConstraints() {
    return test.getConstraints();
  }

  @Override
  public BetaConstraints getOriginalConstraint() {
    return test.getOriginalConstraint();
  }

  @Override
  public boolean isIndexed() {
    return test.isIndexed();
  }

  @Override
  public int getIndexCount() {
    return test.getIndexCount();
  }

  @Override
  public boolean isEmpty() {
    return test.isEmpty();
  }

  @Override
  public BetaMemory createBetaMemory(RuleBaseConfiguration configuration, int nodeType) {
    return test.createBetaMemory(configuration, nodeType);
  }

  @Override
  public void resetTuple(C context) {
    test.resetTuple(context);
  }

  @Override
  public void resetFactHandle(C context) {
    test.resetFactHandle(context);
  }

  @Override
  public BitMask getListenedPropertyMask(
      Pattern pattern, ObjectType type, List<String> properties) {
    return test.getListenedPropertyMask(pattern, type, properties);
  }

  @Override
  public void init(BuildContext context, int nodeType) {
    test.init(context, nodeType);
  }

  @Override
  public void initIndexes(int depth, int nodeType, RuleBaseConfiguration configuration) {
    test.initIndexes(depth, nodeType, configuration);
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals")
  public <T> T cloneIfInUse() {
    return test.cloneIfInUse();
  }

  @Override
  public boolean isLeftUpdateOptimizationAllowed() {
    return test.isLeftUpdateOptimizationAllowed();
  }

  @Override
  public void registerEvaluationContext(BuildContext context) {
    test.registerEvaluationContext(context);
  }

  @Override
  public void writeExternal(ObjectOutput out) throws IOException {
    throw new IOException("rule networks are not serialized");
  }

  @Override
  public void readExternal(ObjectInput in) throws IOException {
    throw new IOException("rule networks are not serialized");
  }
}
