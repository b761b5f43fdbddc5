/** The auto-configuration of the Slack account. */
@NullMarked
package dev.lifecycle.spring.slack;

import org.jspecify.annotations.NullMarked;
