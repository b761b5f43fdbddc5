package dev.lifecycle.bot.adapter;

/**
 * Declares the types of one platform that an annotated handler can take as parameters. A handler that takes one is offered only
 * that platform's updates.
 *
 * <p>Handlers are checked even where no account is configured, so this is found with a {@link java.util.ServiceLoader}: name the
 * class in {@code META-INF/services/dev.lifecycle.bot.adapter.PlatformTypes}. Thread-safe.
 */
public interface PlatformTypes {

    /** As {@link Adapter#platform()}. */
    String platform();

    /** Whether {@link Adapter#unwrap} gives the type: the platform's client, or the adapter itself. */
    boolean isClient(Class<?> type);

    /** Whether the type is the platform's form of an update, or of a part of one, as {@link IncomingUpdate#unwrap} gives them. */
    boolean isUpdateForm(Class<?> type);

    /** Whether an update of that type can give the form. If none of a handler's types can, the application does not start. */
    default boolean canHold(String updateType, Class<?> form) {
        return true;
    }

    /** Whether updates of the type never have a chat, so that a handler cannot take one. */
    default boolean lacksChat(String updateType) {
        return false;
    }

    /** Whether updates of the type can never be answered, so that a handler cannot return a reply. */
    default boolean takesNoReply(String updateType) {
        return lacksChat(updateType);
    }

    /** Whether updates of the type never have a sender. */
    default boolean lacksSender(String updateType) {
        return false;
    }

    /** Whether only a {@linkplain IncomingUpdate#isPayment() payment} has the form. */
    default boolean isPayment(Class<?> form) {
        return false;
    }

    /** Whether only a {@linkplain IncomingUpdate#isRefund() refund} has the form. */
    default boolean isRefund(Class<?> form) {
        return false;
    }

    /** Whether a call of the platform's client gives the type, so that a handler may return a future of it. */
    default boolean isCallResult(Class<?> type) {
        return false;
    }
}
