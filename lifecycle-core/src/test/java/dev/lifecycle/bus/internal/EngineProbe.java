package dev.lifecycle.bus.internal;

import dev.lifecycle.bus.LifecycleBus;

/** Shows tests what the bus's API does not. */
public final class EngineProbe {

    public static final int HOT = Link.HOT;
    public static final int SPARE_NAMES = SubscriptionRegistry.SPARE_NAMES;

    private EngineProbe() {}

    public static boolean isLinked(LifecycleBus bus, String event) {
        return BusEngine.of(bus).registry.route(event).links() != null;
    }

    public static int knownNames(LifecycleBus bus) {
        return BusEngine.of(bus).registry.knownNames();
    }
}
