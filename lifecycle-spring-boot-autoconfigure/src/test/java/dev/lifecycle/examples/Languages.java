package dev.lifecycle.examples;

import dev.lifecycle.bot.handler.PluginContext;
import dev.lifecycle.bot.handler.PluginStore;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.i18n.LanguageResolver;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.PluginCallbacks;
import org.springframework.stereotype.Component;

@Component
class Languages implements LanguageResolver, PluginCallbacks {

    enum Choice {
        EN,
        FR
    }

    private volatile PluginStore store;

    @Override
    public void onLoad(PluginContext plugin) {
        store = plugin.store();
    }

    @Override
    public String languageOf(String userId, Chat chat) {
        return store.get(userId).orElse(null);
    }

    @OnCommand
    String language(Choice choice, UpdateContext context) {
        store.put(context.sender().id(), choice.name());
        return context.translate("trial", 1);
    }
}
