package dev.lifecycle.sample.reminders;

import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.spring.BotPlugin;
import dev.lifecycle.spring.PluginCallbacks;
import dev.lifecycle.webchat.WebChatAdapter;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Takes over the reminders that were set on the first release's chat page, which was another account than the web chat. */
@Component
@BotPlugin(value = "old-page-reminders", dependsOn = "reminders")
class OldPageReminders implements PluginCallbacks {

    private static final String ACCOUNT = "page:sample";
    private static final String PLUGIN = "reminders";

    private final Reminders reminders;
    private final Storage storage;
    private final JsonMapper json;
    private final ObjectProvider<WebChatAdapter> page;

    OldPageReminders(Reminders reminders, Storage storage, JsonMapper json, ObjectProvider<WebChatAdapter> page) {
        this.page = page;
        this.reminders = reminders;
        this.storage = storage;
        this.json = json;
    }

    @Override
    public void onLoad(PluginContext context) {
        page.ifAvailable(served -> context.bus().spawn(this::takeOver));
    }

    /** The old one goes last. After a crash in between it is added again, which changes nothing. */
    private void takeOver() {
        ValueStore values = storage.values(ACCOUNT);
        values.list(PLUGIN, "pending/").forEach((key, value) -> {
            Reminder old = json.readValue(value, Reminder.class);
            var owner = new Reminder.Owner(
                    WebChatAdapter.PLATFORM, old.owner().chat(), old.owner().user());
            if (values.get(PLUGIN, "ended/" + old.id()) != null
                    || reminders.add(new Reminder(old.id(), owner, old.language(), old.text(), old.due()))) {
                values.set(PLUGIN, key, null);
            }
        });
    }
}
