package dev.lifecycle.bot.internal.scenes;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.lifecycle.bot.handler.SceneScope;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.SessionOwner;
import dev.lifecycle.bot.internal.StoredJson;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stored sessions that an update can continue. Beside its own keys these are, until their next step, the sessions
 * of a group that has become this supergroup, and those that storage format 1 kept for all topics of a chat together.
 */
final class SessionLookup {

    /** A session that has not expired, in one scope. */
    record Found(SceneScope scope, String key, Session session) {}

    private final Sessions store;
    private final List<SceneScope> scopes;
    private final Delivery delivery;
    private final SessionOwner owner;

    SessionLookup(Sessions store, List<SceneScope> scopes, Delivery delivery, SessionOwner owner) {
        this.store = store;
        this.scopes = scopes;
        this.delivery = delivery;
        this.owner = owner;
    }

    /** The entry by which a supergroup finds its group's sessions. Either notice of a migration can write it. */
    static SessionChange migration(String from, String to, Instant expiry) {
        return new SessionChange(
                SessionKeys.formerIdOf(to),
                new Session("", "", TextNode.valueOf(from).toString(), expiry));
    }

    /** Whether a session of this update can be under another key than its own. */
    boolean hasOtherKeys() {
        return groupId() != null || readsFormatOneKeys();
    }

    /** The sessions in the order of the scopes, and within a scope the update's own key first. */
    List<Found> find(Instant now) {
        String group = groupId();
        // Asked before the storage, which has the answer once the notice is finished.
        String announced = group == null ? null : delivery.formerIdInWaitingNotice(group);
        List<String> keys = keys(scope -> SessionKeys.of(scope, owner));
        if (readsFormatOneKeys()) {
            keys.addAll(keys(scope -> SessionKeys.withoutPlace(scope, owner)));
        }
        if (group != null) {
            keys.add(SessionKeys.formerIdOf(group));
        }
        Map<String, Session> stored = store.find(keys, delivery);
        String former = group == null || announced != null
                ? announced
                : formerId(stored.get(SessionKeys.formerIdOf(group)), now);
        Map<String, Session> inFormerChat =
                former == null ? Map.of() : store.find(keys(scope -> keyInFormerChat(scope, former)), delivery);

        List<Found> found = new ArrayList<>(1);
        for (SceneScope scope : scopes) {
            String own = SessionKeys.of(scope, owner);
            add(found, scope, own, stored);
            String shared = readsFormatOneKeys() ? SessionKeys.withoutPlace(scope, owner) : null;
            Session old = shared == null || shared.equals(own) ? null : stored.get(shared);
            if (old != null && !SessionJson.hasVisit(old)) {
                add(found, scope, shared, stored);
            }
            add(found, scope, keyInFormerChat(scope, former), inFormerChat);
        }
        found.removeIf(each -> !each.session().expiresAt().isAfter(now));
        return found;
    }

    private static void add(List<Found> found, SceneScope scope, @Nullable String key, Map<String, Session> stored) {
        Session session = key == null ? null : stored.get(key);
        if (key != null && session != null) {
            found.add(new Found(scope, key, session));
        }
    }

    private List<String> keys(Function<SceneScope, @Nullable String> keyOf) {
        return scopes.stream().map(keyOf).filter(Objects::nonNull).collect(Collectors.toCollection(ArrayList::new));
    }

    /** A group has no topics, so its sessions go on outside the supergroup's. */
    private @Nullable String keyInFormerChat(SceneScope scope, @Nullable String formerId) {
        return scope == SceneScope.USER || owner.topicId() != null
                ? null
                : SessionKeys.inChat(scope, formerId, owner.sender());
    }

    private static @Nullable String formerId(@Nullable Session entry, Instant now) {
        if (entry == null || !entry.expiresAt().isAfter(now)) {
            return null;
        }
        try {
            return StoredJson.MAPPER.readValue(entry.state(), String.class);
        } catch (JsonProcessingException damaged) {
            throw new IllegalStateException(
                    "The former id of a migrated chat is unreadable: " + entry.state(), damaged);
        }
    }

    private @Nullable String groupId() {
        Chat chat = owner.chat();
        return chat != null && (chat.type() == null || chat.type() == Chat.Type.GROUP) ? chat.id() : null;
    }

    /** In a business chat only presses reached those sessions. */
    private boolean readsFormatOneKeys() {
        return owner.onBehalfOf() == null
                ? owner.topicId() != null
                : delivery.update().buttonData() != null;
    }
}
