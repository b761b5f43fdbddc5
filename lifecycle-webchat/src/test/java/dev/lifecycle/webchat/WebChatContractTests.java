package dev.lifecycle.webchat;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.test.AdapterContract;
import dev.lifecycle.test.ChatDriver;
import dev.lifecycle.test.WebChatDriver;

class WebChatContractTests extends AdapterContract {

    @Override
    protected ChatDriver startDriver() {
        return WebChatDriver.start();
    }

    @Override
    protected Adapter newAdapter() {
        return new WebChatAdapter(new WebChatOptions());
    }
}
