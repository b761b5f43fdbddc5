/** What a storage backend implements. */
@NullMarked
package dev.lifecycle.bot.store;

import org.jspecify.annotations.NullMarked;
