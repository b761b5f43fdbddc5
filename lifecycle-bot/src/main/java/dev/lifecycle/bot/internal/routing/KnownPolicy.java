package dev.lifecycle.bot.internal.routing;

import dev.lifecycle.bot.adapter.CommandList;
import dev.lifecycle.bot.handler.Policy;
import dev.lifecycle.bot.handler.UpdateContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A policy with what can be told about it before any update comes, from which the command menus are made.
 *
 * @param verdicts whether it lets an audience in; null where only an update can tell
 * @param users those whom it may let in by their id
 * @param silent whether a denial goes unanswered
 */
public record KnownPolicy(Policy check, Verdicts verdicts, Set<String> users, boolean silent) implements Policy {

    /** Judges a menu's audience. The user's id is empty unless the audience is one user. */
    @FunctionalInterface
    public interface Verdicts {
        @Nullable
        Boolean on(CommandList.Audience audience, String userId);
    }

    /** One that lets exactly those audiences in. */
    public static Policy admitting(Set<CommandList.Audience> audiences, Policy check) {
        return new KnownPolicy(check, (audience, userId) -> audiences.contains(audience), Set.of(), false);
    }

    /** What is known of any policy, which for an application's own is nothing. */
    public static KnownPolicy of(Policy policy) {
        return policy instanceof KnownPolicy known
                ? known
                : new KnownPolicy(policy, (audience, userId) -> null, Set.of(), false);
    }

    /**
     * One that is made of others.
     *
     * @param decisive the verdict of a part that settles the whole: false for "all", true for "any"
     */
    public static Policy joining(List<Policy> policies, boolean decisive, Policy check) {
        List<KnownPolicy> parts = policies.stream().map(KnownPolicy::of).toList();
        Verdicts verdicts = (audience, userId) -> {
            List<@Nullable Boolean> each = new ArrayList<>();
            parts.forEach(part -> each.add(part.verdicts.on(audience, userId)));
            if (each.contains(decisive)) {
                return decisive;
            }
            return each.contains(null) ? null : !decisive;
        };
        return new KnownPolicy(
                check,
                verdicts,
                parts.stream().flatMap(part -> part.users.stream()).collect(Collectors.toUnmodifiableSet()),
                parts.stream().anyMatch(KnownPolicy::silent));
    }

    /** The opposite. Those whom it keeps out by their id get no menu of their own, as a ban list can be long. */
    public Policy negated() {
        Verdicts opposite = (audience, userId) -> {
            Boolean verdict = verdicts.on(audience, userId);
            return verdict == null ? null : !verdict;
        };
        return new KnownPolicy(context -> !check.allows(context), opposite, Set.of(), silent);
    }

    @Override
    public boolean allows(UpdateContext context) throws Exception {
        return check.allows(context);
    }
}
