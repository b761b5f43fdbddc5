/** The Slack adapter. */
@NullMarked
package dev.lifecycle.slack;

import org.jspecify.annotations.NullMarked;
