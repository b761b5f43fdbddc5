package dev.lifecycle.queue.spi;

/** Says that the queue of that name may hold entries for the consumer with that id. */
public record ConsumerRoute(String consumer, String queue) {}
