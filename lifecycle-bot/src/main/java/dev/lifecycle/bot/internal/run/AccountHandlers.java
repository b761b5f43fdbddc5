package dev.lifecycle.bot.internal.run;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.handler.Plugins;
import dev.lifecycle.bot.handler.Scenes;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.SceneEvent;
import dev.lifecycle.bot.internal.UpdateProcessor;
import dev.lifecycle.bot.internal.i18n.Localizer;
import dev.lifecycle.bot.internal.outbox.Outbox;
import dev.lifecycle.bot.internal.routing.HandlerSettings;
import dev.lifecycle.bot.internal.routing.Router;
import dev.lifecycle.bot.internal.scenes.SceneSession;
import dev.lifecycle.bot.internal.scenes.Sessions;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.queue.internal.QueueThreads;
import org.jspecify.annotations.Nullable;

/** All that handling an update of one account needs. */
record AccountHandlers(
        Adapter adapter,
        boolean isFirst,
        Outbox outbox,
        Sessions sessions,
        Scenes scenes,
        Router router,
        HandlerSettings settings,
        Localizer translator,
        Plugins plugins,
        LifecycleBus bus,
        QueueThreads workers,
        BotMonitor monitor)
        implements UpdateProcessor {

    @Override
    public boolean isImmediate(IncomingUpdate update) {
        return router.isImmediate(update, adapter.usernames());
    }

    @Override
    public void process(Delivery delivery) {
        new UpdateRun(this, delivery).begin();
    }

    @Override
    public void givingUp(Delivery delivery) {
        SceneSession session = sessionOf(delivery, null);
        if (delivery.update() instanceof SceneEvent event) {
            session.claim(event);
            if (!event.startsLifetime()) {
                session.expireDespiteFailure();
            }
        } else if (hasScenes()) {
            // Routing tells the session whether a step would have had the update.
            router.route(
                    delivery.update(),
                    router.payloadOf(delivery.update()),
                    adapter.usernames(),
                    (takes, orAnonymous) -> session.claim(takes, null));
        }
    }

    @Override
    public boolean hasScenes() {
        return !router.scenes().isEmpty();
    }

    @Override
    public void tookOver() {
        outbox.tookOverChats();
    }

    SceneSession sessionOf(Delivery delivery, @Nullable Sender member) {
        return new SceneSession(router.scenes(), sessions, settings.scopePriority(), delivery, bus.clock(), member);
    }
}
