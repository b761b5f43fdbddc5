package dev.lifecycle.bot.handler;

import dev.lifecycle.bot.adapter.CommandList.Audience;
import dev.lifecycle.bot.adapter.MemberRole;
import dev.lifecycle.bot.internal.routing.KnownPolicy;
import dev.lifecycle.bot.message.Chat;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may reach a handler. A check that throws denies, also under {@link #not}; so does any question about an
 * anonymous sender. But if it throws because the storage or the platform is unreachable, the update waits and runs again; and
 * a payment whose check throws is kept among the failed updates.
 *
 * <p>{@code /help} asks the policies of the commands that it lists, so a policy should change nothing.
 */
@FunctionalInterface
public interface Policy {

    /** Whether the update may go on. It runs on the worker and may block. */
    boolean allows(UpdateContext context) throws Exception;

    /**
     * This policy, but a user whom it denies gets no answer. A handler that has a silent policy anywhere among its own
     * never tells of a denial.
     */
    default Policy silently() {
        KnownPolicy known = KnownPolicy.of(this);
        return new KnownPolicy(this, known.verdicts(), known.users(), true);
    }

    /** In a private chat. */
    static Policy privateChat() {
        return KnownPolicy.admitting(
                Set.of(Audience.PRIVATE_CHATS, Audience.USER),
                context -> context.chat().type() == Chat.Type.PRIVATE);
    }

    /** In a group. */
    static Policy group() {
        return KnownPolicy.admitting(
                Set.of(Audience.GROUPS, Audience.GROUP_ADMINS),
                context -> context.chat().type() == Chat.Type.GROUP);
    }

    /** From an administrator or the creator of the chat, as the platform says at that moment. */
    static Policy chatAdmin() {
        return KnownPolicy.admitting(
                Set.of(Audience.GROUP_ADMINS), context -> context.roleOf(person(context)) != MemberRole.NONE);
    }

    /** From the creator of the chat. */
    static Policy chatCreator() {
        return context -> context.roleOf(person(context)) == MemberRole.CREATOR;
    }

    /** In a chat that the bot administers. */
    static Policy botIsAdmin() {
        return KnownPolicy.admitting(
                Set.of(Audience.GROUPS, Audience.GROUP_ADMINS),
                context -> context.roleOf(context.accountId()) != MemberRole.NONE);
    }

    /** From one of these users. Ids are compared as they are, so adapters of different platforms must not share any. */
    static Policy users(Collection<String> ids) {
        Set<String> listed = Set.copyOf(ids);
        return new KnownPolicy(
                context -> listed.contains(person(context)),
                (audience, userId) -> listed.contains(userId),
                listed,
                false);
    }

    /** From one of the users with these numeric ids. */
    static Policy users(long... ids) {
        return users(LongStream.of(ids).mapToObj(Long::toString).toList());
    }

    /** Every one of them, asked in order. */
    static Policy all(Policy... policies) {
        List<Policy> each = List.of(policies);
        return KnownPolicy.joining(each, false, context -> {
            for (Policy policy : each) {
                if (!policy.allows(context)) {
                    return false;
                }
            }
            return true;
        });
    }

    /** At least one of them, asked in order. One that passes makes up for one that could not be checked. */
    static Policy any(Policy... policies) {
        List<Policy> each = List.of(policies);
        return KnownPolicy.joining(each, true, context -> {
            Exception unchecked = null;
            for (Policy policy : each) {
                try {
                    if (policy.allows(context)) {
                        return true;
                    }
                } catch (InterruptedException interrupted) {
                    throw interrupted;
                } catch (Exception failure) {
                    unchecked = joined(unchecked, failure);
                }
            }
            if (unchecked != null) {
                throw unchecked;
            }
            return false;
        });
    }

    /** The opposite, where the check could be made. */
    static Policy not(Policy policy) {
        return KnownPolicy.of(policy).negated();
    }

    /** One failure that holds all so far, as any of them may be an outage. */
    private static Exception joined(@Nullable Exception first, Exception later) {
        if (first == null) {
            return later;
        }
        var both = new IllegalStateException(first + "; " + later, first);
        Stream.of(first.getSuppressed(), new Throwable[] {later}, later.getSuppressed())
                .flatMap(Stream::of)
                .forEach(both::addSuppressed);
        return both;
    }

    private static String person(UpdateContext context) {
        if (context.sender().anonymous()) {
            throw new IllegalStateException("The sender is anonymous");
        }
        return context.sender().id();
    }
}
