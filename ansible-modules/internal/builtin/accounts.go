package builtin

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// A database holds the users or the groups.
type database string

const (
	users  database = "passwd"
	groups database = "group"
)

// find returns the name and the number in the entry that has key in this field.
// What the file lacks may be in a directory service.
func (d database) find(field int, key string) (name string, id int, found bool) {
	search := func(entries []byte, _ error) bool {
		for line := range strings.Lines(string(entries)) {
			if fields := strings.Split(line, ":"); len(fields) > 2 && fields[field] == key && isDigits(fields[2]) {
				name = fields[0]
				id, _ = strconv.Atoi(fields[2])
				return true
			}
		}
		return false
	}
	found = search(os.ReadFile("/etc/"+string(d))) || search(exec.Command("getent", "--", string(d), key).Output())
	return name, id, found
}

func (d database) name(id int) (string, bool) {
	name, _, found := d.find(2, strconv.Itoa(id))
	return name, found
}

func (d database) knows(id int) bool {
	_, found := d.name(id)
	return found
}

func (d database) nameOrID(id int) string {
	if name, found := d.name(id); found {
		return name
	}
	return strconv.Itoa(id)
}

func (d database) id(nameOrID string) (int, error) {
	if id, err := strconv.ParseUint(nameOrID, 10, 31); err == nil {
		return int(id), nil
	}
	if _, id, found := d.find(0, nameOrID); found {
		return id, nil
	}
	return 0, errors.New("the owner or the group is unknown")
}
