package dev.lifecycle.examples.kiosk;

import dev.lifecycle.bot.adapter.PlatformTypes;

public final class KioskTypes implements PlatformTypes {

    @Override
    public String platform() {
        return "kiosk";
    }

    @Override
    public boolean isClient(Class<?> type) {
        return type == KioskClient.class;
    }

    @Override
    public boolean isUpdateForm(Class<?> type) {
        return type == KioskUpdate.class;
    }
}
