package dev.lifecycle.webchat.internal;

import dev.lifecycle.bot.adapter.PlatformTypes;
import dev.lifecycle.webchat.WebChatAdapter;

/** Lets a handler take the adapter, and so be offered only the page's updates. */
public final class WebChatTypes implements PlatformTypes {

    @Override
    public String platform() {
        return WebChatAdapter.PLATFORM;
    }

    @Override
    public boolean isClient(Class<?> type) {
        return type == WebChatAdapter.class;
    }

    @Override
    public boolean isUpdateForm(Class<?> type) {
        return false;
    }
}
