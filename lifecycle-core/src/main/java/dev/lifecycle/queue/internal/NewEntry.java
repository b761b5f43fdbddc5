package dev.lifecycle.queue.internal;

import dev.lifecycle.queue.spi.StoredEntry;

/**
 * What is offered to a queue.
 *
 * @param row with a position of 0
 * @param item what the payload stands for, which spares decoding it
 * @param urgent whether it may enter memory ahead of a backlog
 */
public record NewEntry<T>(StoredEntry row, T item, boolean urgent) {}
