package dev.lifecycle.queue.spi;

/**
 * A further write that commits together with an entry's finish, such as a change to a scene's session. Each store
 * knows the kinds that its own queues produce.
 */
public interface FinishEffect {}
