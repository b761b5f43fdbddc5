/** The parts of the Slack adapter. Not for applications. */
@NullMarked
package dev.lifecycle.slack.internal;

import org.jspecify.annotations.NullMarked;
