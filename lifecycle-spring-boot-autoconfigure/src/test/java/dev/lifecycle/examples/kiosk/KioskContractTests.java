package dev.lifecycle.examples.kiosk;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.test.AdapterContract;
import dev.lifecycle.test.ChatDriver;

class KioskContractTests extends AdapterContract {

    private final FakeKiosk kiosk = new FakeKiosk();

    @Override
    protected ChatDriver startDriver() {
        return kiosk;
    }

    @Override
    protected Adapter newAdapter() {
        return new KioskAdapter(kiosk);
    }
}
