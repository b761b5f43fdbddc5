/** What a platform implements to carry a bot. */
@NullMarked
package dev.lifecycle.bot.adapter;

import org.jspecify.annotations.NullMarked;
