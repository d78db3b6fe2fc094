package dev.berth.api.service;

import dev.berth.adapters.loop.FleetState;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.model.WorkloadId;
import java.util.Collection;
import java.util.List;

/**
 * Who sent a request, and what they may see and do.
 *
 * @param name for logs and history; empty on a server with no tokens
 * @param identity the same for all tokens of one name, and across edits of the tokens file
 * @param namespaces those that it is limited to; none for an operator, who has them all
 * @param teams those that its workloads may count towards, beside the teams of its namespaces
 */
public record Caller(
    String name, String identity, Access access, List<String> namespaces, List<String> teams) {
  /** Everyone, on a server with no tokens. */
  public static final Caller ANONYMOUS = new Caller("", "", Access.WRITE, List.of(), List.of());

  public boolean operator() {
    return namespaces.isEmpty();
  }

  /** What is in no namespace is the operators'. */
  public boolean sees(String namespace) {
    return operator() || namespaces.contains(namespace);
  }

  public boolean inTeam(String team) {
    return sees(team) || teams.contains(team);
  }

  /** The bindings that it may see, in name order. */
  public Collection<FleetState.Entry> bindings(FleetState state) {
    return operator()
        ? state.bindings().values()
        : namespaces.stream()
            .sorted()
            .map(
                each ->
                    state
                        .bindings()
                        .subMap(new WorkloadId(each, ""), new WorkloadId(each + '\0', "")))
            .flatMap(some -> some.values().stream())
            .toList();
  }

  /** Refuses alike whether or not anything is in the namespace. */
  public void require(String namespace) {
    if (!sees(namespace)) {
      throw new ForbiddenException(
          namespace.isEmpty()
              ? "what is in no namespace needs an operator's token"
              : "this token is limited to "
                  + String.join(", ", namespaces)
                  + ", and not for the namespace "
                  + namespace);
    }
  }
}
