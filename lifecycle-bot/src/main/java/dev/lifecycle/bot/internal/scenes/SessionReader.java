package dev.lifecycle.bot.internal.scenes;

import dev.lifecycle.bot.handler.PluginStatus;
import dev.lifecycle.bot.internal.SceneEvent;
import dev.lifecycle.bot.internal.SessionOwner;
import dev.lifecycle.bot.internal.routing.ActiveStep;
import dev.lifecycle.bot.internal.routing.SceneRegistry;
import dev.lifecycle.bot.internal.routing.SceneStep;
import dev.lifecycle.bot.internal.routing.Visit;
import dev.lifecycle.bot.store.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses among an owner's stored sessions the one that an update continues.
 *
 * @param event the update, if the bot has given it to itself
 */
record SessionReader(
        SceneRegistry scenes, SessionOwner owner, @Nullable SceneEvent event) {

    private static final Logger log = LoggerFactory.getLogger(SceneSession.class);

    /**
     * What was read.
     *
     * @param current the first in the order of the scopes that can be continued
     * @param unusable the keys of those before it whose step or state this version of the application does not know
     */
    record Result(
            SessionOwner owner,
            List<SessionLookup.Found> found,
            @Nullable ActiveStep current,
            List<String> unusable) {

        @Nullable
        Session sessionUnder(String key) {
            return found.stream()
                    .filter(each -> each.key().equals(key))
                    .map(SessionLookup.Found::session)
                    .findFirst()
                    .orElse(null);
        }
    }

    Result read(List<SessionLookup.Found> found) {
        List<String> unusable = new ArrayList<>(0);
        for (SessionLookup.Found each : found) {
            ActiveStep resumed = concerns(each.session()) ? resume(each.key(), each.session(), unusable) : null;
            if (resumed != null) {
                return new Result(owner, found, resumed, unusable);
            }
        }
        return new Result(owner, found, null, unusable);
    }

    private boolean concerns(Session session) {
        if (event == null || event.scene().equals(session.scene())) {
            return true;
        }
        // A request can name only a scene that exists, and an unknown one may be that scene before it was renamed.
        boolean isRequestToEnd = !event.isExpiry() && !event.startsLifetime();
        return isRequestToEnd && scenes.named(event.scene()) != null && scenes.named(session.scene()) == null;
    }

    private @Nullable ActiveStep resume(String key, Session session, List<String> unusable) {
        SceneRegistry.Entry entry = scenes.named(session.scene());
        SceneStep step = entry == null ? null : entry.steps().get(session.step());
        if (entry == null || step == null) {
            return passOver(key, session, "that step no longer exists", unusable);
        }
        if (event == null && entry.slot().status() == PluginStatus.UNLOADED) {
            // An unloaded plugin's session waits for its return.
            return null;
        }
        SessionJson.Fields fields;
        try {
            fields = SessionJson.read(session, entry.scene().stateType());
        } catch (IOException unreadable) {
            // Jackson's message would quote what the user has entered.
            return passOver(
                    key, session, "its state is no " + entry.scene().stateType().getName(), unusable);
        }
        if (fields.expired() && event == null) {
            return null;
        }
        Visit visit = fields.visit();
        if (!key.equals(SessionKeys.of(entry.scene().scope(), owner))) {
            // A supergroup numbers its messages anew.
            visit = new Visit(visit.tokens(), visit.needsToken(), null);
        }
        return new ActiveStep(key, owner, entry, step, fields.state(), visit, fields.history(), fields.timerAtMillis());
    }

    private static @Nullable ActiveStep passOver(String key, Session session, String reason, List<String> unusable) {
        log.warn(
                "The session of {} at {}/{} cannot be continued, and is kept until it expires: {}",
                key,
                session.scene(),
                session.step(),
                reason);
        unusable.add(key);
        return null;
    }
}
