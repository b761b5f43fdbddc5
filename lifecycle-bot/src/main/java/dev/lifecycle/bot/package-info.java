/** The bot: its options, its life and its runners. */
@NullMarked
package dev.lifecycle.bot;

import org.jspecify.annotations.NullMarked;
