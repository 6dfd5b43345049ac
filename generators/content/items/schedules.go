package items

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

func checkSchedule(c *catalog, o *object) {
	if rule := o.text("rrule"); rule != "" && !flux.HasVariable(rule) {
		if err := checkRecurrence(rule); err != nil {
			o.at("rrule").errorf("%s", err)
		}
	}
	checkPrompts(c, o)
}

var (
	start   = pattern.New(`^DTSTART(;[^:]+)?:(\d{8}T\d+)(Z?)$`)
	weekday = pattern.New(`^[+-]?\d*(MO|TU|WE|TH|FR|SA|SU)(\([+-]?\d+\))?$`)
	numbers = pattern.New(`^[+-]?\d+(,[+-]?\d+)*$`)
)

// checkRecurrence knows the part of RFC 5545 that AWX takes. Only AWX knows which time zones it has.
func checkRecurrence(text string) error {
	starts, rules := 0, 0
	for line := range strings.FieldsSeq(text) {
		var err error
		switch name, parts, _ := strings.Cut(strings.ToUpper(line), ":"); {
		case strings.HasPrefix(name, "DTSTART"):
			starts++
			err = checkStart(line)
		case name == "RRULE":
			rules++
			err = checkRule(parts)
		case name == "EXRULE":
			err = checkRule(parts)
		case strings.HasPrefix(name, "EXDATE;") || strings.HasPrefix(name, "RDATE;") || strings.HasPrefix(name, "FREQ="): // AWX overlooks these
		default:
			err = fmt.Errorf("has %s, and AWX takes only DTSTART, RRULE and EXRULE, with a space between them and none within", name)
		}
		if err != nil {
			return err
		}
	}
	if starts != 1 || rules == 0 {
		return errors.New("must have one DTSTART and an RRULE, as in DTSTART:20250101T030000Z RRULE:FREQ=DAILY;INTERVAL=1")
	}
	return nil
}

func checkStart(line string) error {
	match := start().FindStringSubmatch(line)
	switch {
	case match == nil || !isTime(match[2]):
		return errors.New("has a DTSTART that is no date and time; write one such as DTSTART:20250101T030000Z")
	case strings.Contains(match[1], "TZID=") == (match[3] == "Z"):
		return errors.New("must give DTSTART one time zone; end it with Z for UTC, or write DTSTART;TZID=Europe/Berlin:20250101T030000")
	default:
		return nil
	}
}

func isTime(text string) bool {
	return slices.ContainsFunc([]string{"20060102T150405", "20060102T1504", "20060102T15"}, func(layout string) bool {
		_, err := time.Parse(layout, strings.TrimSuffix(text, "Z"))
		return err == nil
	})
}

func checkRule(rule string) error {
	parts := map[string]string{}
	for part := range strings.SplitSeq(rule, ";") {
		name, value, _ := strings.Cut(part, "=")
		if !isRulePart(name, value) {
			return fmt.Errorf("has %q, which AWX cannot read; write parts such as FREQ=WEEKLY;INTERVAL=1;BYDAY=MO,FR;UNTIL=20300101T000000Z, with no ; at the end", part)
		}
		parts[name] = value
	}
	count, _ := strconv.Atoi(parts["COUNT"])
	switch {
	case parts["FREQ"] == "" || parts["INTERVAL"] == "":
		return errors.New("must have FREQ and INTERVAL in each rule, as in FREQ=DAILY;INTERVAL=1")
	case parts["FREQ"] == "SECONDLY":
		return errors.New("has FREQ=SECONDLY, which AWX refuses; use MINUTELY")
	case strings.IndexAny(parts["BYDAY"], "0123456789") == 0:
		return errors.New("has a number in BYDAY, which AWX refuses; for the first Monday write BYDAY=MO;BYSETPOS=1")
	case parts["COUNT"] != "" && parts["UNTIL"] != "":
		return errors.New("has both COUNT and UNTIL; keep one")
	case count > 999:
		return errors.New("has a COUNT above 999, which AWX refuses; use UNTIL")
	default:
		return nil
	}
}

func isRulePart(name, value string) bool {
	switch name {
	case "FREQ":
		return slices.Contains([]string{"YEARLY", "MONTHLY", "WEEKLY", "DAILY", "HOURLY", "MINUTELY", "SECONDLY"}, value)
	case "INTERVAL", "COUNT", "BYSETPOS", "BYMONTH", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYHOUR", "BYMINUTE", "BYSECOND", "BYEASTER":
		return numbers.MatchString(value)
	case "BYDAY", "BYWEEKDAY", "WKST":
		return !slices.ContainsFunc(strings.Split(value, ","), func(day string) bool { return !weekday.MatchString(day) })
	case "UNTIL":
		return isTime(value)
	default:
		return false
	}
}
