package dev.lifecycle.hooks;

import dev.lifecycle.bus.Hook;
import java.util.ArrayList;
import java.util.List;

/**
 * The standard hooks, each described on its payload type. They are for observing: a handler's return value changes
 * nothing. With no listener no payload is built, and no payload carries a secret.
 */
public final class Hooks {

    private static final List<Hook<?>> DECLARED = new ArrayList<>();

    public static final Hook<CoreInitStart> CORE_INIT_START = declare("core.init.start", CoreInitStart.class);
    public static final Hook<CoreInitStage> CORE_INIT_STAGE = declare("core.init.stage", CoreInitStage.class);
    public static final Hook<CoreInitComplete> CORE_INIT_COMPLETE =
            declare("core.init.complete", CoreInitComplete.class);
    public static final Hook<CoreUninitComplete> CORE_UNINIT_COMPLETE =
            declare("core.uninit.complete", CoreUninitComplete.class);
    public static final Hook<ConfigSet> CONFIG_SET = declare("config.set", ConfigSet.class);
    public static final Hook<ConfigUpdated> CONFIG_UPDATED = declare("config.updated", ConfigUpdated.class);

    public static final Hook<ModuleRegister> MODULE_REGISTER = declare("module.register", ModuleRegister.class);
    public static final Hook<ModuleLoad> MODULE_LOAD = declare("module.load", ModuleLoad.class);
    public static final Hook<ModuleInit> MODULE_INIT = declare("module.init", ModuleInit.class);
    public static final Hook<ModuleUnload> MODULE_UNLOAD = declare("module.unload", ModuleUnload.class);
    public static final Hook<ModuleReload> MODULE_RELOAD = declare("module.reload", ModuleReload.class);
    public static final Hook<AdapterLoad> ADAPTER_LOAD = declare("adapter.load", AdapterLoad.class);
    public static final Hook<AdapterStart> ADAPTER_START = declare("adapter.start", AdapterStart.class);
    public static final Hook<AdapterStop> ADAPTER_STOP = declare("adapter.stop", AdapterStop.class);
    public static final Hook<AdapterStopped> ADAPTER_STOPPED = declare("adapter.stopped", AdapterStopped.class);
    public static final Hook<AdapterStatusChange> ADAPTER_STATUS_CHANGE =
            declare("adapter.status.change", AdapterStatusChange.class);
    public static final Hook<AdapterBotOnline> ADAPTER_BOT_ONLINE =
            declare("adapter.bot.online", AdapterBotOnline.class);
    public static final Hook<AdapterBotOffline> ADAPTER_BOT_OFFLINE =
            declare("adapter.bot.offline", AdapterBotOffline.class);
    public static final Hook<AdapterEventReceive> ADAPTER_EVENT_RECEIVE =
            declare("adapter.event.receive", AdapterEventReceive.class);
    public static final Hook<AdapterEventBlocked> ADAPTER_EVENT_BLOCKED =
            declare("adapter.event.blocked", AdapterEventBlocked.class);
    public static final Hook<EventPreProcess> EVENT_PRE_PROCESS = declare("event.pre_process", EventPreProcess.class);
    public static final Hook<CommandMatched> COMMAND_MATCHED = declare("command.matched", CommandMatched.class);
    public static final Hook<MessageSending> MESSAGE_SENDING = declare("message.sending", MessageSending.class);
    public static final Hook<MessageSent> MESSAGE_SENT = declare("message.sent", MessageSent.class);
    public static final Hook<MessageFailed> MESSAGE_FAILED = declare("message.failed", MessageFailed.class);
    public static final Hook<CommandExecuted> COMMAND_EXECUTED = declare("command.executed", CommandExecuted.class);
    public static final Hook<AdapterEventDispatched> ADAPTER_EVENT_DISPATCHED =
            declare("adapter.event.dispatched", AdapterEventDispatched.class);
    public static final Hook<ServerStart> SERVER_START = declare("server.start", ServerStart.class);
    public static final Hook<ServerStop> SERVER_STOP = declare("server.stop", ServerStop.class);
    public static final Hook<ServerRequestReceived> SERVER_REQUEST =
            declare("server.request", ServerRequestReceived.class);
    public static final Hook<ServerResponseSent> SERVER_RESPONSE = declare("server.response", ServerResponseSent.class);
    public static final Hook<ServerWebSocketConnect> SERVER_WEBSOCKET_CONNECT =
            declare("server.websocket.connect", ServerWebSocketConnect.class);
    public static final Hook<ServerWebSocketDisconnect> SERVER_WEBSOCKET_DISCONNECT =
            declare("server.websocket.disconnect", ServerWebSocketDisconnect.class);

    public static final Hook<StorageReady> STORAGE_READY = declare("storage.ready", StorageReady.class);
    public static final Hook<StorageUnreachable> STORAGE_UNREACHABLE =
            declare("storage.unreachable", StorageUnreachable.class);
    public static final Hook<StorageRecovered> STORAGE_RECOVERED = declare("storage.recovered", StorageRecovered.class);
    public static final Hook<ClientRequestSuccess> CLIENT_REQUEST_SUCCESS =
            declare("client.request.success", ClientRequestSuccess.class);
    public static final Hook<ClientRequestFailed> CLIENT_REQUEST_FAILED =
            declare("client.request.failed", ClientRequestFailed.class);
    public static final Hook<ClientWsConnect> CLIENT_WS_CONNECT = declare("client.ws.connect", ClientWsConnect.class);

    public static final Hook<LanguageChanged> I18N_LANGUAGE_CHANGED =
            declare("i18n.language.changed", LanguageChanged.class);

    private Hooks() {}

    /** Every standard hook. No two share a payload type. */
    public static List<Hook<?>> all() {
        return List.copyOf(DECLARED);
    }

    private static <T> Hook<T> declare(String name, Class<T> payloadType) {
        Hook<T> hook = Hook.observed(name, payloadType);
        DECLARED.add(hook);
        return hook;
    }
}
