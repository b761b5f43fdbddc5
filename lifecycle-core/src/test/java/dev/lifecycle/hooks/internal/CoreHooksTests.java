package dev.lifecycle.hooks.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.CoreInitComplete;
import dev.lifecycle.hooks.CoreUninitComplete;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.hooks.Roster;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CoreHooksTests {

    private final LifecycleBus bus = new LifecycleBus();
    private final CoreHooks hooks = new CoreHooks(bus);

    @AfterEach
    void closeBus() {
        bus.close();
    }

    @Test
    void startupReportsItsStagesRostersAndErrorOnce() {
        List<CoreInitComplete> completed = new ArrayList<>();
        bus.on(Hooks.CORE_INIT_COMPLETE, completed::add);
        var error = new IllegalStateException();
        var adapters = new Roster(List.of("telegram"), List.of("other"));
        hooks.beginStartup();
        hooks.stage("discovery");
        hooks.stage("adapter_start");
        hooks.adapters(adapters);
        hooks.endStartup(error);
        hooks.endStartup(null);
        assertThat(completed).singleElement().satisfies(complete -> {
            assertThat(complete.stages().keySet()).containsExactly("discovery", "adapter_start");
            assertThat(complete.adapters()).isEqualTo(adapters);
            assertThat(complete.success()).isFalse();
            assertThat(complete.error()).isSameAs(error);
        });
    }

    @Test
    void shutdownAddsUpWhatWasReleased() {
        List<CoreUninitComplete> completed = new ArrayList<>();
        bus.on(Hooks.CORE_UNINIT_COMPLETE, completed::add);
        hooks.beginShutdown();
        hooks.released(1, List.of("Chat"), null);
        hooks.beginShutdown();
        hooks.released(1, List.of("Shop"), null);
        hooks.endShutdown();
        hooks.endShutdown();
        assertThat(completed)
                .containsExactly(new CoreUninitComplete(
                        completed.get(0).duration(), true, 2, 2, 2, List.of("Chat", "Shop"), null));
    }
}
