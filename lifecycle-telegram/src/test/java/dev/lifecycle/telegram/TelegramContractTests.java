package dev.lifecycle.telegram;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.test.AdapterContract;
import dev.lifecycle.test.ChatDriver;
import dev.lifecycle.test.FakeTelegram;

class TelegramContractTests extends AdapterContract {

    private FakeTelegram server;

    @Override
    protected ChatDriver startDriver() {
        server = FakeTelegram.start();
        return server.driver();
    }

    @Override
    protected Adapter newAdapter() {
        return new TelegramAdapter(ClientOptions.of(server.token()).apiUrl(server.apiUrl()));
    }
}
