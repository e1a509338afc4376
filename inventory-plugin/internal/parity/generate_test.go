package parity

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var yamlValues = []string{
	"1", "0755", "1.10", "1e3", "1.0e+3", "yes", "No", "~", "22:22", "2020-01-01", "text", `"é <b> \"q\""`, "'{{ a }}'", "!unsafe plain",
	"[1, a]", "{a: 1}", "{b: {c: 2}}", "{b: {d: [3]}, a: 4}", "{2: x, 10: y}", "[]", "{}", "''",
}

// generator makes inventories in which few names meet often, so that every rule of precedence is used.
type generator struct {
	*rand.Rand
	groups []string // a group's children all come later, so there is no cycle
	files  files
	serial int
}

var (
	hostNames   = []string{"h1", "h2", "h3", "H4", "db.example.com", "10.0.0.1", "é"}
	hostEntries = append([]string{"h[1:3]", "h2:2222", "n[08:10]:22", "[2001:db8::1]:22", "x[a:c]"}, hostNames...)
)

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

// some returns up to most distinct items.
func some[T any](g *generator, from []T, most int) []T {
	var chosen []T
	for _, i := range g.Perm(len(from))[:g.IntN(min(most, len(from))+1)] {
		chosen = append(chosen, from[i])
	}
	return chosen
}

func newGenerator(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), files: files{}}
	g.groups = append(some(g, []string{"web", "db", "Prod", "eu-1", "a", "z", "_x", "9"}, 5), "leaf")
	return g
}

// generate returns the files of an inventory, and the arguments that name it.
func generate(seed uint64) (files, []string) {
	g := newGenerator(seed)
	var args []string
	for i := range pick(g, []int{1, 1, 2, 3}) {
		dir := pick(g, []string{"one", "two"})
		path := fmt.Sprintf("%s/s%d", dir, i)
		if g.IntN(2) == 0 {
			path += pick(g, []string{"", ".ini", ".ini"})
			g.files[path] = g.ini()
		} else {
			path += pick(g, []string{"", ".yml"})
			g.files[path] = g.yaml()
		}
		args = append(args, "-i", "../"+pick(g, []string{path, path, dir}))
	}
	playbook := pick(g, []string{"cwd", "play"})
	if playbook == "play" {
		g.files["play/"], args = "", append(args, "--playbook-dir", "../play")
	}
	for _, dir := range []string{"one", "two", playbook} {
		g.varsFolder(dir+"/group_vars/", some(g, append([]string{"all", "all", "ungrouped"}, g.groups...), 4))
		g.varsFolder(dir+"/host_vars/", some(g, hostNames, 1))
	}
	if g.IntN(5) == 0 {
		args = append(args, "-e", pick(g, []string{"a=extra", "{b: {b: {e: 1}}}"}))
	}
	return g.files, args
}

// assignments joins a few variables. Half the values are unique, which shows the winner.
func (g *generator) assignments(values []string, equals, separator string) string {
	var pairs []string
	for _, name := range some(g, []string{"a", "b", "c", "ansible_port"}, 3) {
		g.serial++
		pairs = append(pairs, name+equals+pick(g, []string{pick(g, values), fmt.Sprint("v", g.serial)}))
	}
	return strings.Join(pairs, separator)
}

func (g *generator) ini() string {
	hosts := func() (lines string) {
		for _, host := range some(g, hostEntries, 4) {
			lines += host + " " + g.assignments(iniValues, "=", " ") + " # so that no line is in brackets\n"
		}
		return lines
	}
	sections := []string{"[all:vars]\n" + g.assignments(iniValues, "=", "\n") + "\n"}
	for i, group := range g.groups {
		vars := g.assignments(iniValues, " = ", "\n") + pick(g, []string{"", "", "\nansible_group_priority=0", "\nansible_group_priority=5"})
		sections = append(sections, "["+group+"]\n"+hosts(), "["+group+":vars]\n"+vars+"\n",
			"["+group+":children]\n"+strings.Join(some(g, g.groups[i+1:], 2), "\n")+"\n")
	}
	g.Shuffle(len(sections), func(i, j int) { sections[i], sections[j] = sections[j], sections[i] })
	return "[ungrouped]\n" + hosts() + strings.Join(sections, "")
}

func (g *generator) yaml() string {
	text := "all: " + g.yamlGroup(-1) + "\n"
	for _, i := range g.Perm(len(g.groups)) {
		if g.IntN(2) == 0 {
			text += fmt.Sprintf("%q: %s\n", g.groups[i], g.yamlGroup(i))
		}
	}
	return text
}

func (g *generator) yamlGroup(index int) string {
	var hosts, children []string
	for _, host := range some(g, hostEntries, 3) {
		hosts = append(hosts, fmt.Sprintf("%q: {%s}", host, g.assignments(yamlValues, ": ", ", ")))
	}
	for i := index + 1; i < len(g.groups); i++ {
		if g.IntN(4) == 0 {
			children = append(children, fmt.Sprintf("%q: %s", g.groups[i], g.yamlGroup(i)))
		}
	}
	vars := pick(g, []string{"", "", "ansible_group_priority: 3, "}) + g.assignments(yamlValues, ": ", ", ")
	sections := []string{"hosts: {" + strings.Join(hosts, ", ") + "}", "children: {" + strings.Join(children, ", ") + "}", "vars: {" + vars + "}"}
	g.Shuffle(len(sections), func(i, j int) { sections[i], sections[j] = sections[j], sections[i] })
	return "{" + strings.Join(sections, ", ") + "}"
}

func (g *generator) varsFolder(dir string, names []string) {
	for _, name := range names {
		for _, ending := range pick(g, [][]string{{".yml"}, {".yml", ".yaml"}, {"/10.yml", "/9", "/sub/x.yaml"}, {"/a", ".yml"}}) {
			g.files[dir+name+ending] = g.assignments(yamlValues, ": ", "\n") + "\n"
		}
	}
}
