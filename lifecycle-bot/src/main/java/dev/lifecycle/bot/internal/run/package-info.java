/** Takes one update through its middleware, policies and handlers. Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.bot.internal.run;

import org.jspecify.annotations.NullMarked;
